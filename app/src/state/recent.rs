//! Remembers the last few results of a slow step, so that a toggle need not repeat it.

use std::ops::Deref;
use std::sync::Arc;

use leptos::prelude::*;

/// Equal only to itself, which is quick to tell.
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

pub type Recent<K, V> = StoredValue<Vec<(K, ByPointer<V>)>>;

pub fn recall<K, V>(recent: Recent<K, V>, key: K, make: impl FnOnce(&K) -> V) -> ByPointer<V>
where
    K: PartialEq + Send + Sync + 'static,
    V: Send + Sync + 'static,
{
    /// The settings in force, the baseline, and the ablations of the history.
    const KEPT: usize = 6;
    let mut recent = recent.write_value();
    let known = recent.iter().position(|known| known.0 == key).map(|index| recent.remove(index).1);
    let value = known.unwrap_or_else(|| ByPointer(Arc::new(make(&key))));
    recent.insert(0, (key, value.clone()));
    recent.truncate(KEPT);
    value
}
