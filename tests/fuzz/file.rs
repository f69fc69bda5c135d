//! Fuzzes the first of the files that `FUZZ_FILES` lists.

#![no_main]

use std::sync::LazyLock;

use questwright::fuzz::Harness;

static HARNESS: LazyLock<Harness> = LazyLock::new(|| {
    // Coverage is counted without locks, and handing work to another thread costs more than these inputs do.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().expect("no pool yet");
    let files = std::env::var_os("FUZZ_FILES").expect("tests/fuzz/run sets FUZZ_FILES");
    Harness::new(&std::env::split_paths(&files).collect::<Vec<_>>())
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    HARNESS.run(input);
});
