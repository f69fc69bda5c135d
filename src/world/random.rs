//! Numbers that seem random, and are the same on every platform.
//!
//! All chance in a native game comes from [`next_random`], started at the playthrough's seed. The
//! made-up names of NPCs have a generator of their own, in `engine/names.rs`. Trigonometry comes
//! from `libm`, so that movement does not differ between platforms either.

/// SplitMix64. Stored playthroughs and saves depend on its exact numbers, so it is written out
/// here rather than taken from a crate that may change them.
pub fn next_random(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ *state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}
