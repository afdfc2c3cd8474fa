//! Histories: the recorded attempts of repair tools on bugs, and the file formats that hold them.
//!
//! A [`History`] is the stored form, which can be imported, edited and merged. [`Evidence`] combines several histories
//! for scoring. Bugs are stored as features, never as source text.

mod ablation;
mod attempt;
mod build;
mod built_in;
mod catalog;
mod csv_file;
mod evidence;
mod grid;
mod import;
mod importer;
mod json_file;
mod names;
mod origins;
mod own_runs;
mod own_study;
mod paper_tools;
mod polybench;
mod preview;
mod records;
mod spellings;
mod store;
mod swe_bench;
mod table;
mod toolranker_file;
mod toolranker_run;

pub use ablation::Ablation;
pub use attempt::{Attempt, AttemptKey, Details, Goal, OWN_RUNS, Outcome};
pub use build::{Study, build};
pub use built_in::{BUILT_IN, BuiltIn, built_in, on_defects4j};
pub use catalog::{CatalogEntry, RunsOn, ToolKind};
pub use csv_file::MAPPED_COLUMNS;
pub use evidence::{Case, Evidence, Run};
pub use import::{is_history_file, study_name_for, table_titles};
pub use importer::{Import, ImportChoices, ImportContext};
pub use names::bug_id;
pub use origins::check_study_name;
pub use own_runs::DetailedAttempt;
pub use own_study::OWN_TOOL;
pub use preview::{Conflict, Preview};
pub use records::{BugRecord, Count, CustomPattern, Origin, Tally, Tool};
pub use store::History;
pub use table::Table;
pub(crate) use toolranker_file::write_toolranker;
