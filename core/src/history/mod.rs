//! Tools, bugs as features, attempts, and the files that hold them.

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
mod listing;
mod names;
mod origins;
mod own_runs;
mod own_study;
mod preview;
mod records;
mod spellings;
mod store;
mod table;
mod toolranker_file;
mod toolranker_run;

pub use ablation::Ablation;
pub use attempt::{Attempt, AttemptKey, Details, Goal, OWN_RUNS, Outcome};
pub use build::{Study, build};
pub use built_in::{BUILT_IN, built_in, built_in_names};
pub use evidence::{Case, Evidence, Run};
pub use import::is_history_file;
pub use listing::{Listing, RunsOn};
pub use names::bug_id;
pub use own_runs::OwnRun;
pub use preview::{Conflict, ImportPreview, Preview};
pub use records::{BugRecord, Count, CustomPattern, Origin, Tally, Tool};
pub use store::History;
pub use table::Table;
pub(crate) use toolranker_file::write_toolranker;

pub use crate::history::importer::{Import, ImportContext, InputFile};
