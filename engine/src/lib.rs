//! All of Fixpick that touches a real project: private copies, test runs, verdicts and history files.
//!
//! A [`Generator`](generate::Generator) proposes changes for a [`Bug`]. The [`Validator`] tests each on its own code,
//! and is the only place that decides a [`Verdict`]. A [`Search`] is the loop over both, and records the outcomes.
//! For Maven and Gradle, a [`Project`] finds the build, measures coverage and makes a validator with a warm JVM.
//! Nothing here prints: progress goes to a [`Monitor`], which also carries the wish to cancel.
//!
//! This repairs the shop project of Fixpick's own tests, with javac and JUnit:
//!
//! ```
//! use std::path::Path;
//!
//! use fixpick_engine::generate::Schemas;
//! use fixpick_engine::{Bug, BugFile, Command, Monitor, Search, Tests, Validator};
//!
//! let shop = Path::new("../tests/fixtures/shop");
//! let mut file = BugFile::read(&shop.join("src/shop/Invoice.java"))?;
//! file.lines = vec![16];
//! let bug = Bug::new(vec![file], Vec::new());
//!
//! let monitor = Monitor::silent();
//! let tests = Tests::new(Command::shell("./check.sh shop.InvoiceTest"));
//! let validator = Validator::new(shop, tests, &monitor)?;
//! let trials = Search::new(&bug, &validator).run(&[&Schemas::new(50)], &monitor)?;
//!
//! let diff = trials[0].passing[0].change.to_diff();
//! assert!(String::from_utf8_lossy(&diff).contains("+        return gross;"));
//! # Ok::<(), fixpick_engine::Error>(())
//! ```

mod bug;
mod build;
mod cache;
mod candidate;
mod command;
mod error;
pub mod files;
pub mod generate;
pub mod inputs;
mod jvm;
pub mod locate;
mod monitor;
mod output;
mod path_name;
mod process;
mod project;
mod runner;
mod search;
mod secrets;
pub mod store;
mod suite;
mod test_name;
mod validate;
mod workspace;

pub use bug::{Bug, BugFile};
pub use cache::new_log_folder;
pub use command::Command;
pub use error::{Error, Result};
pub use monitor::{Cancel, Event, Monitor};
pub use process::seconds;
pub use project::{Discovery, Project};
pub use runner::Tests;
pub use search::{Recording, Search, Trial};
pub use test_name::TestName;
pub use validate::{Baseline, Validation, Validator, Verdict};
pub use workspace::{apply_to_project, path_in};
