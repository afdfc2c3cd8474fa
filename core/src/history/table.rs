//! A last-write-wins map. Its merges give the same result in any order, and repeating one changes nothing.

use std::collections::BTreeMap;

use super::Details;

/// A value with the time of its last write. In a merge the later write wins, and the greater value breaks a tie.
#[derive(Debug, Clone, PartialEq, PartialOrd)]
pub(super) struct Stamped<V> {
    /// Milliseconds since 1970, or 0 for data that came with no date.
    pub at: u64,
    /// `None` is a tombstone: it marks a deletion, so that a merge does not bring the record back.
    pub value: Option<V>,
    /// Set only for attempts. The details are in the same row so that merge and undo keep them with their outcome.
    pub details: Option<Box<Details>>,
}

/// A history's records of one kind, by key, each with the timestamp that merging needs.
#[derive(Debug, Clone, PartialEq)]
pub struct Table<K, V> {
    pub(super) rows: BTreeMap<K, Stamped<V>>,
}

/// What a merge would do with the records of an incoming table.
pub(super) struct MergeChanges<K> {
    /// The number of new or changed incoming records that would be accepted.
    pub taken: usize,
    pub replaced: Vec<K>,
    pub deleted: Vec<K>,
    /// The incoming records that would be rejected, because this table has a later write.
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

    /// Whether the table has a record or a deletion marker for this key.
    pub fn knows(&self, key: &K) -> bool {
        self.rows.contains_key(key)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&K, &V)> {
        self.rows.iter().filter_map(|(key, row)| Some((key, row.value.as_ref()?)))
    }

    /// Writes a record, or deletes it if `value` is `None`.
    /// The new timestamp is always later than the old one, even if the clock has gone back.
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

    /// Merges in one row, which is stored only if it is new or wins over the existing row.
    pub(super) fn join(&mut self, key: K, row: Stamped<V>) {
        match self.rows.entry(key) {
            std::collections::btree_map::Entry::Vacant(place) => drop(place.insert(row)),
            std::collections::btree_map::Entry::Occupied(mut place) if row > *place.get() => drop(place.insert(row)),
            std::collections::btree_map::Entry::Occupied(_) => {}
        }
    }

    /// Merges in a value with timestamp 0, which loses to any dated row.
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

    /// Previews merging `other` into this table, or overwriting with it if `overwrites` is set.
    pub(super) fn arrivals(&self, other: &Self, overwrites: bool) -> MergeChanges<K> {
        let mut arrivals = MergeChanges { taken: 0, replaced: Vec::new(), deleted: Vec::new(), refused: Vec::new() };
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

    /// The rows of this table that are missing or different in `other`.
    pub(super) fn missing_from(&self, other: &Self) -> Self {
        let rows = self.rows.iter().filter(|(key, row)| other.rows.get(key) != Some(row));
        Self { rows: rows.map(|(key, row)| (key.clone(), row.clone())).collect() }
    }

    /// Like [`Self::missing_from`], but compares only values and ignores timestamps.
    pub(super) fn values_missing_from(&self, other: &Self) -> Self {
        let mut missing = self.missing_from(other);
        missing.rows.retain(|key, row| row.value.as_ref() != other.get(key));
        missing
    }

    /// Copies a row from another table, unless this table already has a row with that key.
    pub(super) fn copy_row(&mut self, from: &Self, key: &K) {
        if !self.rows.contains_key(key)
            && let Some(row) = from.rows.get(key)
        {
            self.rows.insert(key.clone(), row.clone());
        }
    }

    /// Replaces every key with `new_key(key)`. Rows that end up with the same key are merged.
    pub(super) fn rekey(&mut self, mut new_key: impl FnMut(&K) -> K) {
        for (key, row) in std::mem::take(&mut self.rows) {
            self.join(new_key(&key), row);
        }
    }

    /// Undoes the change from `before` to `after`, keeping anything that was written since.
    pub(super) fn revert(&mut self, before: &Self, after: &Self) {
        self.rows.retain(|key, row| after.rows.get(key) != Some(row));
        for (key, row) in &before.rows {
            self.rows.entry(key.clone()).or_insert_with(|| row.clone());
        }
    }
}
