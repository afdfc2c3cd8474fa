//! The logic behind Fixpick. It touches no file, clock, network or process, and builds for wasm and native alike.

pub mod archive;
pub mod audit;
pub mod case;
pub mod cause;
pub mod change;
pub mod chart;
mod error;
pub mod failure;
pub mod features;
pub mod history;
mod input_file;
pub mod java;
pub mod lab;
pub mod limits;
mod line_map;
pub mod line_ranges;
pub mod locate;
pub mod model;
pub mod rank;
pub mod session;
pub mod sheet;
pub mod suggest;
pub mod text;
mod verdict;
mod words;
pub mod xml;

pub use error::{Error, Result};
pub use input_file::InputFile;
pub use verdict::Verdict;
