//! What the page keeps between visits and puts into links. Each stored shape has a version.

mod bug_file;
mod bug_list;
mod bug_steps;
mod case_steps;
mod code;
mod desk;
mod evidence_picker;
mod likeness;
mod link;
mod named_bug;
mod open_case;
mod own_history;
mod settings;
mod shared_history;
mod sources;
mod storage;
mod tab;
mod trouble;
mod undo;
mod versioned;

pub use bug_file::BugFile;
pub use code::{Code, OpenFile};
pub use desk::Desk;
pub use evidence_picker::EvidenceSource;
pub use link::Link;
pub use named_bug::{Brought, FromLink, NamedBug};
pub use open_case::OpenCase;
pub use settings::Settings;
pub use shared_history::SharedHistory;
pub use sources::Sources;
pub use storage::Storage;
pub use trouble::{Subject, Trouble};
pub use undo::Reverted;
pub use versioned::{from_stored, to_stored};
