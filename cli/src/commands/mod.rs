//! The subcommands, one module each. A module declares its arguments and has a `run` function.

pub mod audit;
pub mod batch;
pub mod check;
pub mod cover;
pub mod history;
pub mod lab;
pub mod locate;
pub mod plan;
pub mod prompt;
pub mod rank;
pub mod repair;
pub mod run;
pub mod suggest;
pub mod toolranker;
pub mod tools;
