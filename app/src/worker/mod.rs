//! Work that must not hold up typing. The page's side is `lane`; the rest runs in the worker.

mod audit;
mod blob_reader;
mod lane;
mod model;
mod outcome;
mod project;
mod replays;
mod requests;
mod server;
mod sources;

pub use lane::Lane;
pub use requests::{
    Analysed, Found, LabJob, LocateInput, ModelPatch, OfferedPatch, Request, Setup, SuggestInput, Suggestions, excerpt,
};
pub use server::serve;
pub use sources::{pack_sources, unpack_sources};
