//! The Java side: Fixpick's agent and warm JVMs. It ships as source, and is compiled on first use.

mod class_path;
mod compiler;
pub(crate) mod fields;
mod server;
mod toolkit;

pub use class_path::ClassPath;
pub(crate) use compiler::{Classes, Compiled, Compiler, Strictness};
pub(crate) use toolkit::{Artifact, Toolkit, jdk_program};

pub(crate) use server::{JvmServer, NoReply, QUICK_START};
