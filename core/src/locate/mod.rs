//! Fault localization: ranks source lines by suspicion, using signals from test execution, code structure and the
//! meaning of words. The method follows RLSFLoc (Aqsa et al., 2026).

mod calls;
mod candidates;
mod coverage;
mod data;
mod documents;
mod failing_code;
mod file_index;
mod formula;
mod fusion;
mod groups;
mod program;
mod recent;
mod result;
mod signal_families;
mod signals;
mod spectra;
mod stack;
mod weights;
mod wording;

pub use coverage::{CodeLine, Coverage, CoverageFile, is_coverage_file};
pub use data::with_data_lines;
pub use formula::SpectrumFormula;
pub use fusion::{Fusion, Model, POLICY_INPUTS, Streams};
pub use recent::ChangedLines;
pub use result::{Located, Location, locate};
pub use signals::{InputMix, Inputs, SIGNALS, Signals, Stream};
