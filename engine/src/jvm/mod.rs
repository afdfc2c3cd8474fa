//! The Java side: Fixpick's agent and warm JVMs. It ships as source, and is compiled on first use.

mod agent_jars;
mod class_path;
mod compiler;
pub(crate) mod fields;
mod server;

pub(crate) use agent_jars::{AgentJars, Artifact, jdk_program};
pub use class_path::ClassPath;
pub(crate) use compiler::{Classes, Compiled, Compiler, Strictness};
pub(crate) use server::{JvmServer, NoReply, QUICK_START};
