//! Reads and writes Fixpick's own JSON history format. docs/history.schema.json describes it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use super::attempt::with_seed;
use super::records::is_default;
use super::table::Stamped;
use super::{
    Attempt, AttemptKey, BugRecord, CustomPattern, Details, History, Origin, Outcome, Table, Tally, Tool, names,
};
use crate::error::{Error, Result, bail};
use crate::{limits, text};

pub(super) const FORMAT: &str = "fixpick-history";
/// Version 2 adds the seed and the details of an attempt. A history that has none is still written as version 1.
const VERSIONS: std::ops::RangeInclusive<u32> = 1..=2;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<Attempts> {
    format: String,
    version: u32,
    #[serde(default)]
    origins: Vec<StoredRow<Origin>>,
    #[serde(default)]
    tools: Vec<StoredRow<Tool>>,
    #[serde(default)]
    patterns: Vec<StoredRow<CustomPattern>>,
    #[serde(default)]
    bugs: Vec<StoredRow<BugRecord>>,
    attempts: Attempts,
    #[serde(default)]
    tallies: Vec<StoredRow<BTreeMap<String, Tally>>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "V: Deserialize<'de>"))]
struct StoredRow<V> {
    id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    at: u64,
    /// The key is required, so that a missing one is not read as `null`, which marks a deletion.
    #[serde(deserialize_with = "Option::deserialize")]
    value: Option<V>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredAttempt<'a> {
    origin: Cow<'a, str>,
    bug: Cow<'a, str>,
    tool: Cow<'a, str>,
    #[serde(deserialize_with = "Option::deserialize")]
    outcome: Option<Outcome>,
    #[serde(skip_serializing_if = "is_default")]
    seconds: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    usd: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    patch: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    seed: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    reason: String,
    #[serde(skip_serializing_if = "is_default")]
    input_tokens: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    output_tokens: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    at: u64,
}

/// An attempt, converted from its stored row as soon as that is parsed.
/// Holding a million rows as well as their attempts would double the memory use.
#[derive(Deserialize)]
#[serde(from = "StoredAttempt")]
struct ReadAttempt(AttemptKey, Stamped<Attempt>);

impl From<StoredAttempt<'_>> for ReadAttempt {
    fn from(row: StoredAttempt) -> Self {
        let origin = with_seed(&row.origin, row.seed.as_deref());
        let key = AttemptKey { origin, bug: row.bug.into(), tool: row.tool.into() };
        let value =
            row.outcome.map(|outcome| Attempt { outcome, seconds: row.seconds, usd: row.usd, patch: row.patch });
        let details = Details { reason: row.reason, input_tokens: row.input_tokens, output_tokens: row.output_tokens };
        Self(key, Stamped { at: row.at, value, details: details.stored() })
    }
}

/// Serializes the attempts one row at a time, so that they are never all copied in memory.
struct WrittenAttempts<'a>(&'a Table<AttemptKey, Attempt>);

impl Serialize for WrittenAttempts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let attempts = self.0.rows.iter().map(|(key, Stamped { at, value, details })| StoredAttempt {
            origin: key.study().into(),
            bug: key.bug.as_str().into(),
            tool: key.tool.as_str().into(),
            outcome: value.as_ref().map(|attempt| attempt.outcome),
            seconds: value.as_ref().and_then(|attempt| attempt.seconds),
            usd: value.as_ref().and_then(|attempt| attempt.usd),
            patch: value.as_ref().and_then(|attempt| attempt.patch.clone()),
            seed: key.seed().map(String::from),
            reason: details.as_ref().map(|details| details.reason.clone()).unwrap_or_default(),
            input_tokens: details.as_ref().and_then(|details| details.input_tokens),
            output_tokens: details.as_ref().and_then(|details| details.output_tokens),
            at: *at,
        });
        serializer.collect_seq(attempts)
    }
}

fn rows<V: Clone>(table: &Table<String, V>) -> Vec<StoredRow<V>> {
    table.rows.iter().map(|(id, row)| StoredRow { id: id.clone(), at: row.at, value: row.value.clone() }).collect()
}

fn table<V: PartialOrd + Clone>(rows: Vec<StoredRow<V>>) -> Table<String, V> {
    let mut table = Table::default();
    rows.into_iter().for_each(|row| table.join(row.id, Stamped { at: row.at, value: row.value, details: None }));
    table
}

/// Adds advice to a JSON error. serde's message already gives the line and column.
pub(super) fn json_error(cause: serde_json::Error) -> Error {
    let advice = if cause.is_eof() {
        "The file is cut short: copy or export it again."
    } else {
        "Fix the JSON at that position."
    };
    Error::new(format!("{cause}. {advice}"))
}

/// Checks the format and version. These errors take priority, because a file from a newer Fixpick may have any shape.
fn check_version(json: &str) -> Result<()> {
    #[derive(Deserialize)]
    struct Header {
        format: Option<String>,
        version: Option<u32>,
    }
    let header: Header = serde_json::from_str(json).map_err(json_error)?;
    match header.version {
        _ if header.format.as_deref() != Some(FORMAT) => {
            bail!(
                "this is not a Fixpick history: it lacks \"format\": \"{FORMAT}\". Import the file to convert \
                 it to one."
            )
        }
        Some(version) if version > *VERSIONS.end() => {
            bail!("this history has version {version}, from a newer Fixpick. Update Fixpick to open it.")
        }
        Some(version) if VERSIONS.contains(&version) => Ok(()),
        _ => bail!("the history needs \"version\": 1 or 2."),
    }
}

impl History {
    /// Reads a history file, gzipped if its name ends in `.gz`.
    pub fn from_file(name: &str, bytes: &[u8]) -> Result<Self> {
        let read = || Self::from_json(&text::decode(&unpacked(name, bytes)?));
        read().map_err(|error| error.within(name))
    }

    /// The bytes of a history file, gzipped if its name ends in `.gz`.
    pub fn to_file(&self, name: &str) -> Vec<u8> {
        let json = self.to_json();
        if name.ends_with(".gz") { text::gzip(json.as_bytes()) } else { json.into_bytes() }
    }

    pub fn from_json(json: &str) -> Result<Self> {
        let file = match serde_json::from_str::<File<Vec<ReadAttempt>>>(json) {
            Ok(file) if file.format == FORMAT && VERSIONS.contains(&file.version) => file,
            other => check_version(json).and(other.map_err(json_error))?,
        };
        let mut history = Self {
            origins: table(file.origins),
            tools: table(file.tools),
            patterns: table(file.patterns),
            bugs: table(file.bugs),
            tallies: table(file.tallies),
            ..Self::default()
        };
        let mut attempts: Vec<_> = file.attempts.into_iter().map(|ReadAttempt(key, row)| (key, row)).collect();
        for (index, (key, row)) in attempts.iter_mut().enumerate() {
            let place = |error: Error| error.within(format!("attempt {}", index + 1));
            row.value.as_ref().map_or(Ok(()), Attempt::check).map_err(place)?;
            key.tool = names::checked("tool", &key.tool).map_err(place)?;
        }
        // Fixpick writes them sorted, and a sorted list becomes a map in linear time.
        if attempts.is_sorted_by(|a, b| a.0 < b.0) {
            history.attempts.rows = attempts.into_iter().collect();
        } else {
            attempts.into_iter().for_each(|(key, row)| history.attempts.join(key, row));
        }
        for (name, tool) in history.tools.iter() {
            Self::default().describe_tool(name, tool.clone(), 0).map_err(|error| error.within("tools"))?;
        }
        history.check_size()?;
        Ok(history)
    }

    pub(super) fn has_seeds_or_details(&self) -> bool {
        self.attempts.rows.iter().any(|(key, row)| key.seed().is_some() || row.details.is_some())
    }

    pub fn to_json(&self) -> String {
        let file = File {
            format: FORMAT.into(),
            version: if self.has_seeds_or_details() { 2 } else { 1 },
            origins: rows(&self.origins),
            tools: rows(&self.tools),
            patterns: rows(&self.patterns),
            bugs: rows(&self.bugs),
            attempts: WrittenAttempts(&self.attempts),
            tallies: rows(&self.tallies),
        };
        serde_json::to_string(&file).expect("every key is a string") + "\n"
    }
}

/// Returns a file's contents, decompressed if its name ends in `.gz`. Fails if they exceed the history size limit.
pub(super) fn unpacked<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, [u8]>> {
    limits::HISTORY.check(bytes.len() as u64)?;
    Ok(if name.ends_with(".gz") { text::gunzip(bytes, limits::HISTORY)?.into() } else { bytes.into() })
}
