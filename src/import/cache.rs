//! Works a value out once, however many threads ask for it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

#[derive(Debug)]
pub struct Cache<V> {
    entries: Mutex<FxHashMap<String, Arc<OnceLock<V>>>>,
}

impl<V> Default for Cache<V> {
    fn default() -> Self {
        Cache { entries: Mutex::default() }
    }
}

impl<V: Clone> Cache<V> {
    /// Other threads that want this key wait meanwhile, so `make` must neither ask for it again nor use rayon.
    pub fn get(&self, key: &str, make: impl FnOnce() -> V) -> V {
        let entry =
            Arc::clone(self.entries.lock().unwrap_or_else(PoisonError::into_inner).entry(key.to_owned()).or_default());
        entry.get_or_init(make).clone()
    }
}
