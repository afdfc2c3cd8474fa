//! The part of Fixpick that works on a real project: private copies, test runs, verdicts and history files.
//!
//! A failing build goes through the engine in one direction. [`Project::open`] takes a snapshot and runs the tests
//! once. [`locate`] groups the failures and finds the suspicious lines. [`repair`] does that too, and then searches for
//! a patch. Both return a [`Report`]. [`check`] tests diffs from any source, [`check_working_tree`] tests the user's
//! own edits, and [`run_tools`] runs the repair tools that the user has configured.
//!
//! The engine never prints. It reports progress to a [`Monitor`], which also tells it when to cancel.
//!
//! This example repairs the `shop` test fixture, with javac and JUnit:
//!
//! ```
//! use std::path::Path;
//!
//! use fixpick_engine::{Command, MarkedBug, MarkedFile, Monitor, Project, ProjectOptions, RepairOptions, TestCommands};
//!
//! let shop = Path::new("../tests/fixtures/shop");
//! let mut file = MarkedFile::read(&shop.join("src/shop/Invoice.java"))?;
//! file.lines = vec![16];
//!
//! let monitor = Monitor::silent();
//! let commands = Some(TestCommands::new(Command::shell("./check.sh shop.InvoiceTest")));
//! let bug = Some(MarkedBug { files: vec![file], ..MarkedBug::default() });
//! let project = Project::open(shop, ProjectOptions { commands, bug, ..ProjectOptions::default() }, &monitor)?;
//! let options = RepairOptions { most_patches: Some(3), ..RepairOptions::default() };
//! let report = fixpick_engine::repair(&project, &options, &monitor)?;
//!
//! let diff = report.patches[0].proposal.change.to_diff();
//! assert!(String::from_utf8_lossy(&diff).contains("+        return gross;"));
//! # Ok::<(), fixpick_engine::Error>(())
//! ```

mod advice;
mod apply;
mod build;
mod build_settings;
mod cache;
mod case;
mod cause;
mod check;
mod command;
mod confinement;
mod error;
mod explain;
mod failed_test;
pub mod files;
mod generate;
mod git;
pub mod histories;
pub mod history_file;
pub mod inputs;
mod jvm;
mod located_bug;
mod marked_bug;
mod monitor;
mod output;
mod path_name;
mod process;
mod project;
mod prompt;
mod proposal;
mod repair;
mod report;
mod run_tools;
mod runner;
mod search;
mod secrets;
mod suggest;
mod suite;
mod suspect;
mod test_name;
#[cfg(all(test, unix))]
mod tests;
mod validate;
mod warning;
mod workspace;
pub mod written_files;

pub use apply::{Applied, apply};
pub use cause::{Cause, Since};
pub use check::{CheckReport, TreeReport, check, check_working_tree};
pub use command::Command;
pub use error::{Error, Result};
pub use explain::{LocateOptions, UserSources, described, failures_of_targets, locate, locate_in_files};
pub use failed_test::FailedTest;
pub use fixpick_core::Verdict;
pub use generate::{MostCost, Toolbox, ToolsFile};
pub use located_bug::{LocatedBug, TestCounts};
pub use marked_bug::{FaultyLines, MarkedBug, MarkedFile};
pub use monitor::{Cancel, Event, Monitor};
pub use process::seconds;
pub use project::{Project, ProjectOptions};
pub use prompt::PromptMaterial;
pub use proposal::Proposal;
pub use repair::{ModelChoice, Models, RepairOptions, repair};
pub use report::{Conclusion, Group, PassingPatch, Report, TimeSpent};
pub use run_tools::{EarlierRun, ToolOrder, ToolsOptions, ToolsReport, run_tools};
pub use runner::TestCommands;
pub use search::{Recording, Trial, VerdictCounts};
pub use suggest::suggest;
pub use suspect::Suspect;
pub use test_name::{TestName, listed_up_to};
pub use validate::Validation;
pub use warning::Warning;
pub use workspace::path_in;
