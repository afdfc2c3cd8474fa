//! One test program, so that the core is linked once.

mod architecture;
mod audit;
mod browser;
mod cautions;
mod changes;
mod coverage;
mod desk;
mod desk_walk;
mod failures;
mod histories;
mod java_inputs;
mod lab;
mod legal_patches;
mod locate;
mod patterns;
mod plans;
mod project_files;
mod properties;
mod recorded_output;
mod recording;
mod right_file;
mod schemas;
mod scores;
mod stored_formats;
mod suggest;
mod support;
