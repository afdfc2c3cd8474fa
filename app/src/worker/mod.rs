//! Work that must not hold up typing. The page's side is `queue`; the rest runs in the worker.

mod audit;
mod blob_reader;
mod model;
mod outcome;
mod project;
mod queue;
mod replays;
mod requests;
mod server;
mod sources;

pub use queue::WorkerQueue;
pub use requests::{
    Analysed, LabJob, LocateInput, LocateResult, ModelPatch, OfferedPatch, Request, Setup, SuggestInput, Suggestions,
    excerpt,
};
pub use server::serve;
pub use sources::{pack_sources, unpack_sources};
