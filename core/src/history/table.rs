//! A map whose merges give the same result in any order, any number of times.

use std::collections::BTreeMap;

use super::Details;

/// The later write wins; of two equally old ones, the greater value.
#[derive(Debug, Clone, PartialEq, PartialOrd)]
pub(super) struct Stamped<V> {
    /// Milliseconds since 1970, or 0 for data that came with no date.
    pub at: u64,
    /// `None` marks a deletion, so that merges keep it.
    pub value: Option<V>,
    /// Only attempts have them. They are in the row, so that no merge or undo parts them from their outcome.
    pub details: Option<Box<Details>>,
}

/// One kind of record in a history.
#[derive(Debug, Clone, PartialEq)]
pub struct Table<K, V> {
    pub(super) rows: BTreeMap<K, Stamped<V>>,
}

/// The fate of another table's records in a merge.
pub(super) struct Arrivals<K> {
    /// How many are new or differ, and win.
    pub taken: usize,
    pub replaced: Vec<K>,
    pub deleted: Vec<K>,
    /// They lose to a later write here.
    pub refused: Vec<K>,
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self { rows: BTreeMap::new() }
    }
}

impl<K: Ord + Clone, V: PartialOrd + Clone> Table<K, V> {
    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: std::borrow::Borrow<Q>,
    {
        self.rows.get(key)?.value.as_ref()
    }

    /// Whether there is a record, or the marker of its deletion.
    pub fn knows(&self, key: &K) -> bool {
        self.rows.contains_key(key)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&K, &V)> {
        self.rows.iter().filter_map(|(key, row)| Some((key, row.value.as_ref()?)))
    }

    /// Writes or deletes a record. It wins over what was there even if the clock has gone back.
    pub fn set(&mut self, key: K, value: Option<V>, now: u64) {
        let kept = if value.is_some() { self.rows.get(&key).and_then(|row| row.details.clone()) } else { None };
        self.set_with_details(key, value, kept, now);
    }

    pub(super) fn set_with_details(&mut self, key: K, value: Option<V>, details: Option<Box<Details>>, now: u64) {
        let at = match self.rows.get(&key) {
            Some(row) if row.value == value && row.details == details => return,
            Some(row) => now.max(row.at.saturating_add(1)),
            None => now,
        };
        self.rows.insert(key, Stamped { at, value, details });
    }

    pub(super) fn join(&mut self, key: K, row: Stamped<V>) {
        match self.rows.entry(key) {
            std::collections::btree_map::Entry::Vacant(place) => drop(place.insert(row)),
            std::collections::btree_map::Entry::Occupied(mut place) if row > *place.get() => drop(place.insert(row)),
            std::collections::btree_map::Entry::Occupied(_) => {}
        }
    }

    pub(super) fn join_undated(&mut self, key: K, value: V) {
        self.join(key, Stamped { at: 0, value: Some(value), details: None });
    }

    pub(super) fn merge(&mut self, other: Self) {
        if self.rows.is_empty() {
            *self = other;
        } else {
            other.rows.into_iter().for_each(|(key, row)| self.join(key, row));
        }
    }

    pub(super) fn overwrite(&mut self, other: &Self, now: u64) {
        for (key, row) in other.rows.iter().filter(|(_, row)| row.value.is_some()) {
            self.set_with_details(key.clone(), row.value.clone(), row.details.clone(), now);
        }
    }

    /// What a merge with `other` would do, or with `overwrites`, an overwrite.
    pub(super) fn arrivals(&self, other: &Self, overwrites: bool) -> Arrivals<K> {
        let mut arrivals = Arrivals { taken: 0, replaced: Vec::new(), deleted: Vec::new(), refused: Vec::new() };
        for (key, theirs) in &other.rows {
            let ours = self.rows.get(key);
            let ours_wins = ours.is_some_and(|ours| ours > theirs) && !(overwrites && theirs.value.is_some());
            match (ours.and_then(|ours| ours.value.as_ref()), &theirs.value) {
                (ours, theirs) if ours == theirs.as_ref() => {}
                (_, None) if ours_wins => {}
                (_, Some(_)) if ours_wins => arrivals.refused.push(key.clone()),
                (_, None) => arrivals.deleted.push(key.clone()),
                (None, Some(_)) => arrivals.taken += 1,
                (Some(_), Some(_)) => {
                    arrivals.taken += 1;
                    arrivals.replaced.push(key.clone());
                }
            }
        }
        arrivals
    }

    /// The rows that `other` lacks, or has in another form.
    pub(super) fn missing_from(&self, other: &Self) -> Self {
        let rows = self.rows.iter().filter(|(key, row)| other.rows.get(key) != Some(row));
        Self { rows: rows.map(|(key, row)| (key.clone(), row.clone())).collect() }
    }

    /// Like [`Self::missing_from`], whatever the dates.
    pub(super) fn values_missing_from(&self, other: &Self) -> Self {
        let mut missing = self.missing_from(other);
        missing.rows.retain(|key, row| row.value.as_ref() != other.get(key));
        missing
    }

    /// Takes a row from another table, unless there is one.
    pub(super) fn copy_row(&mut self, from: &Self, key: &K) {
        if !self.rows.contains_key(key)
            && let Some(row) = from.rows.get(key)
        {
            self.rows.insert(key.clone(), row.clone());
        }
    }

    /// Rows that come to share a key are merged.
    pub(super) fn rekey(&mut self, mut new_key: impl FnMut(&K) -> K) {
        for (key, row) in std::mem::take(&mut self.rows) {
            self.join(new_key(&key), row);
        }
    }

    /// Takes back the change from `before` to `after`, and keeps whatever was written since.
    pub(super) fn revert(&mut self, before: &Self, after: &Self) {
        self.rows.retain(|key, row| after.rows.get(key) != Some(row));
        for (key, row) in &before.rows {
            self.rows.entry(key.clone()).or_insert_with(|| row.clone());
        }
    }
}
