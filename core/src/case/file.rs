//! Reads and writes case files, and enforces their size limits.

use std::io::Read;

use serde::{Deserialize, Serialize};

use super::{CaseGroup, Content, Findings, LineTests};
use crate::error::{Error, Result, bail};
use crate::text::{decode, gunzip, gzip};
use crate::{java, limits};

const FORMAT: &str = "fixpick-case";
const VERSION: u32 = 1;
const GZIP_START: [u8; 2] = [0x1f, 0x8b];
const ADVICE: &str = "Write it again with fixpick repair --case or locate --case.";

/// A case: the findings of one run, with the sources and coverage needed to explore them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseFile {
    format: String,
    version: u32,
    pub findings: Findings,
    /// The bug report.
    pub report: String,
    /// The source files that are relevant to the findings.
    pub files: Vec<CaseSource>,
    /// Which tests ran each line. `None` unless Fixpick measured the coverage itself.
    pub coverage: Option<LineTests>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseSource {
    /// Relative to the project.
    pub path: String,
    pub content: Content,
}

impl CaseFile {
    /// The most files in a case. When a run exceeds this or one of the following limits, the most relevant items are
    /// kept.
    pub const MOST_FILES: usize = 500;
    pub const MOST_GROUPS: usize = 50;
    /// The most failures per group. The limits on lines and patches are also per group.
    pub const MOST_FAILURES: usize = 200;
    pub const MOST_LINES: usize = 300;
    pub const MOST_PATCHES: usize = 100;
    /// No more source files are added past this total size, which leaves room for the rest of the case.
    const MOST_SOURCE_BYTES: usize = 20_000_000;

    /// Builds a case. `paths` lists the relevant files, the most relevant first. Anything past a limit is left out,
    /// with a warning for files and groups.
    pub fn new(mut findings: Findings, paths: &[String], read: &dyn Fn(&str) -> Option<Vec<u8>>) -> Self {
        let (mut files, mut size, mut left_out) = (Vec::<CaseSource>::new(), 0, 0);
        let mut seen = std::collections::HashSet::new();
        for path in paths.iter().filter(|path| seen.insert(*path)) {
            let is_full = files.len() == Self::MOST_FILES || size > Self::MOST_SOURCE_BYTES;
            match if is_full { None } else { read(path) } {
                Some(bytes) if limits::SOURCE.check(bytes.len() as u64).is_ok() => {
                    size += bytes.len();
                    files.push(CaseSource { path: path.clone(), content: bytes.into() });
                }
                _ => left_out += 1,
            }
        }
        if left_out > 0 {
            findings.warnings.push(format!(
                "The case omits {}: unreadable, or over its limits.",
                crate::text::counted(left_out, "file")
            ));
        }
        let all_failures = findings.failure_count();
        if findings.groups.len() > Self::MOST_GROUPS {
            findings.warnings.push(format!("The case has only the first {} groups of tests.", Self::MOST_GROUPS));
            findings.groups.truncate(Self::MOST_GROUPS);
        }
        let is_held = |path: &String| files.iter().any(|file| file.path == *path);
        for group in &mut findings.groups {
            group.failures.truncate(Self::MOST_FAILURES);
            group.patches.truncate(Self::MOST_PATCHES);
            group.lines.truncate(Self::MOST_LINES);
            group.lines.retain(|line| is_held(&line.file));
            group.faulty.retain(|(file, _)| is_held(file));
        }
        findings.failures_left_out = Some(all_failures - findings.failure_count()).filter(|&count| count > 0);
        Self { format: FORMAT.into(), version: VERSION, findings, report: String::new(), files, coverage: None }
    }

    /// Serializes the case, gzipped if `name` ends in `.gz`. The coverage is left out if the file would be too large
    /// with it.
    pub fn to_file(&self, name: &str) -> Result<Vec<u8>> {
        let json = serde_json::to_vec(self).expect("every key is a string");
        match limits::CASE.check(json.len() as u64) {
            Err(_) if self.coverage.is_some() => {
                let mut smaller = Self { coverage: None, ..self.clone() };
                smaller.findings.warnings.push("Per-test coverage is omitted: the case would be too large.".into());
                smaller.to_file(name)
            }
            Err(error) => Err(error.within(name)),
            Ok(()) => Ok(if name.ends_with(".gz") { gzip(&json) } else { json }),
        }
    }

    /// Whether a file that starts with these bytes is a case as Fixpick writes it.
    pub fn starts_like_one(start: &[u8]) -> bool {
        let mut unpacked = Vec::new();
        // `start` is only part of the gzip stream, so ignore the error and use whatever was decompressed.
        _ = flate2::read::GzDecoder::new(start).take(start.len() as u64).read_to_end(&mut unpacked);
        let text = decode(if unpacked.is_empty() { start } else { &unpacked });
        text.trim_start().starts_with('{') && text.contains(&format!("\"{FORMAT}\""))
    }

    /// Parses and validates a case file, which may be plain or gzipped.
    pub fn from_file(name: &str, bytes: &[u8]) -> Result<Self> {
        let read = || {
            limits::CASE.check(bytes.len() as u64)?;
            let unpacked = if bytes.starts_with(&GZIP_START) { &gunzip(bytes, limits::CASE)? } else { bytes };
            Self::from_json(&decode(unpacked))
        };
        read().map_err(|error| error.within(name))
    }

    fn from_json(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: Option<String>,
            version: Option<u32>,
        }
        let damaged = |cause: serde_json::Error| match cause.is_eof() {
            true => Error::new(format!("the case is empty or cut short. {ADVICE}")),
            false => Error::new(format!("this is not a readable case ({cause}). {ADVICE}")),
        };
        let header: Header = serde_json::from_str(json).map_err(damaged)?;
        match (header.format.as_deref(), header.version) {
            (Some(FORMAT), Some(VERSION)) => {}
            (Some(FORMAT), Some(later @ 2..)) => {
                bail!("this case has version {later}, from a newer Fixpick. Update Fixpick to open it.")
            }
            (Some("fixpick-history"), _) => bail!("this is a history, not a case. Import it under History."),
            _ => bail!("this is not a Fixpick case. Write one with fixpick repair --case FILE, or locate --case FILE."),
        }
        let case: Self = serde_json::from_str(json).map_err(damaged)?;
        case.check().map_err(|error| Error::new(format!("{error} {ADVICE}")))?;
        Ok(case)
    }

    fn check(&self) -> Result<()> {
        self.findings.check()?;
        at_most(self.files.len(), Self::MOST_FILES, "files")?;
        for (index, file) in self.files.iter().enumerate() {
            limits::SOURCE.check(file.content.bytes().len() as u64).map_err(|error| error.within(&file.path))?;
            if self.files[..index].iter().any(|other| other.path == file.path) {
                bail!("it holds {} twice.", file.path);
            }
        }
        let length = |file: &CaseSource| java::line_count(&decode(file.content.bytes()));
        let lengths =
            self.files.iter().map(|file| (&file.path, length(file))).collect::<std::collections::HashMap<_, _>>();
        for (path, line) in self.findings.groups.iter().flat_map(|group| &group.faulty) {
            if !lengths.get(path).is_some_and(|length| (1..=*length).contains(line)) {
                bail!("it names {path}:{line}, which it does not hold.");
            }
        }
        self.coverage.iter().try_for_each(LineTests::check)
    }
}

impl Findings {
    pub(crate) fn check(&self) -> Result<()> {
        if self.groups.is_empty() {
            bail!("it holds no group of failing tests.");
        }
        at_most(self.groups.len(), CaseFile::MOST_GROUPS, "groups")?;
        for CaseGroup { failures, lines, patches, faulty, .. } in &self.groups {
            at_most(failures.len(), CaseFile::MOST_FAILURES, "failures in a group")?;
            at_most(lines.len(), CaseFile::MOST_LINES, "lines in a group")?;
            at_most(patches.len(), CaseFile::MOST_PATCHES, "patches in a group")?;
            at_most(faulty.len(), limits::FAULTY_LINES, "faulty lines in a group")?;
        }
        Ok(())
    }
}

fn at_most(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit {
        bail!("it holds {count} {what}, and the limit is {limit}.");
    }
    Ok(())
}
