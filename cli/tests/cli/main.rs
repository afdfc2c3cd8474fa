//! Tests of the built `fixpick` program. They only run it, as a user or a script would, and use none of its libraries.
//!
//! The tests below `builds` run real Maven and Gradle.
//! `cargo test --test cli -- --skip builds::` leaves them out.

// The tests use `sh`, signals and symbolic links.
#![cfg(unix)]

#[cfg(target_os = "linux")]
mod action_install;
mod bad_input;
mod batch;
mod builds;
mod check;
mod confinement;
mod copies;
mod docs;
mod flaky_tests;
mod hand_offs;
mod harness;
mod history;
mod history_schema;
mod history_writes;
mod json_contract;
mod locate_inputs;
mod long_runs;
mod model_privacy;
mod models;
mod old_classes;
mod outside_tools;
mod patches;
mod records;
mod repair;
mod run;
mod signals;
mod studies;
mod support;
mod terminal;
mod toolranker;
mod users_files;
