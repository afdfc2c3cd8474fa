//! Extracts the features that P-EPR uses to describe a bug: node kinds (BF1 and BF2 in the paper), matching repair
//! patterns (BF3) and test errors (BF4).

mod bug;
mod eapr;
mod extract;
mod faulty_file;
mod fingerprint;
mod kinds;
mod patterns;
mod place;
mod statement;

pub use bug::{Bug, Line};
pub(crate) use eapr::EAPR_MEASURES;
pub use extract::{Analysis, LineReport, analyse, analyse_texts};
pub use faulty_file::FaultyFile;
pub(crate) use kinds::kind_of;
pub use kinds::{KINDS, kind_in_words};
pub use patterns::{PATTERNS, Pattern};
pub use statement::PatternMatch;
