//! Finds the faulty lines from execution, structure and meaning, after RLSFLoc (Aqsa et al., 2026).

mod candidates;
mod coverage;
mod execution;
mod file_index;
mod formula;
mod fusion;
mod meaning;
mod result;
mod signals;
mod spectra;
mod stack;
mod structure;

pub use coverage::{Coverage, CoverageFile, is_coverage_file};
pub use formula::SpectrumFormula;
pub use fusion::{Fusion, Model, POLICY_INPUTS, Streams};
pub use result::{Located, Location, locate};
pub use signals::{Case, Inputs, SIGNALS, Signals, Stream};
