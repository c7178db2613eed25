//! Keeps compiled code for later simulations in the same process. A regression runs one design
//! hundreds of times, and a mutant differs from its original in one unit and those above it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use lru::LruCache;

use crate::Result;

/// More than the units of all the corners of a family.
const ENTRIES: NonZeroUsize = NonZeroUsize::new(256).unwrap();

/// A digest of everything that some code is made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u64);

impl Key {
    pub fn of(sources: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        sources.hash(&mut hasher);
        Self(hasher.finish())
    }
}

pub struct Cache<T>(LazyLock<Mutex<LruCache<Key, Arc<T>>>>);

impl<T> Cache<T> {
    pub const fn new() -> Self {
        Self(LazyLock::new(|| Mutex::new(LruCache::new(ENTRIES))))
    }

    /// Does not hold the lock while it compiles, so two threads may both do so.
    pub fn get(&self, key: Key, compile: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = entries().get(&key) {
            return Ok(found.clone());
        }
        let made = Arc::new(compile()?);
        entries().put(key, made.clone());
        Ok(made)
    }
}
