//! A small cache of recent results, so that toggling a setting back and forth does not repeat a slow computation.

use std::ops::Deref;
use std::sync::Arc;

use leptos::prelude::*;

/// An `Arc` that compares by pointer, which is much faster than comparing its content.
pub struct ByPointer<T>(pub Arc<T>);

impl<T> Clone for ByPointer<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for ByPointer<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for ByPointer<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// A least-recently-used cache, with the newest entry first.
pub type Recent<K, V> = StoredValue<Vec<(K, ByPointer<V>)>>;

/// Returns the cached value for `key`, or computes it with `make` and caches it.
pub fn recall<K, V>(recent: Recent<K, V>, key: K, make: impl FnOnce(&K) -> V) -> ByPointer<V>
where
    K: PartialEq + Send + Sync + 'static,
    V: Send + Sync + 'static,
{
    /// Enough entries for the current settings, the baseline and the ablations of the history.
    const KEPT: usize = 6;
    let mut recent = recent.write_value();
    let known = recent.iter().position(|known| known.0 == key).map(|index| recent.remove(index).1);
    let value = known.unwrap_or_else(|| ByPointer(Arc::new(make(&key))));
    recent.insert(0, (key, value.clone()));
    recent.truncate(KEPT);
    value
}
