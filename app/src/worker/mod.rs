//! Runs slow work in Web Workers, so that typing stays responsive. `queue` runs on the page, `requests` and `sources`
//! are shared, and the other modules run in the worker.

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
