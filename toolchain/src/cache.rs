//! Keeps modules and compiled code for later simulations in the same process. A regression runs one
//! design hundreds of times, and a mutant differs from its original in one unit and those above it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use lru::LruCache;

/// A digest of everything that an entry is made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u64);

impl Key {
    pub fn of(sources: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        sources.hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// The latest `ENTRIES` that were used.
pub struct Cache<T, const ENTRIES: usize>(LazyLock<Mutex<LruCache<Key, Arc<T>>>>);

impl<T, const ENTRIES: usize> Cache<T, ENTRIES> {
    pub const fn new() -> Self {
        Self(LazyLock::new(|| {
            Mutex::new(LruCache::new(const { NonZeroUsize::new(ENTRIES).unwrap() }))
        }))
    }

    /// Does not hold the lock while it makes an entry, so two threads may both do so.
    pub fn get<E>(&self, key: Key, make: impl FnOnce() -> Result<T, E>) -> Result<Arc<T>, E> {
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = entries().get(&key) {
            return Ok(found.clone());
        }
        let made = Arc::new(make()?);
        entries().put(key, made.clone());
        Ok(made)
    }
}
