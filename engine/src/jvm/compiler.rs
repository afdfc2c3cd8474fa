//! javac in a JVM that stays warm from patch to patch.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::AgentJars;
use super::server::{JvmServer, NoReply, QUICK_START};
use crate::workspace::WorkingCopy;
use crate::{Monitor, files};

const LONGEST_COMPILE: Duration = Duration::from_secs(120);

/// The result of a successful compilation.
#[derive(Debug, Clone, Default)]
pub(crate) struct Classes {
    /// Each class's name and bytes.
    pub files: Vec<(String, Vec<u8>)>,
    /// A hash of the bytecode without debug information. It is equal for sources that compile to the same code.
    pub code: String,
    /// A hash of the signatures and constants that other files can see. While it stays the same, those files need not
    /// be compiled again.
    pub shape: String,
    /// The kind of each of javac's warnings. Only a strict compile has any.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, strum::IntoStaticStr)]
pub(crate) enum Strictness {
    /// Without warnings or `--release`, so that it accepts all code that any build would.
    Lenient,
    /// With `--release` and all of `-Xlint`, as the strictest builds have them.
    Strict,
}

pub(crate) enum Compiled {
    Classes(Classes),
    /// The sources do not compile. The value is javac's first error.
    Rejected(String),
}

/// A client of `CompileServer.java`. Its methods' errors are reasons to fall back to the real build.
pub(crate) struct Compiler(JvmServer);

impl Compiler {
    /// Starts the compiler's JVM, which compiles against `class_path`.
    pub fn start(
        java: &Path,
        class_path: &[PathBuf],
        agent_jars: &AgentJars,
        copy: &WorkingCopy,
    ) -> Result<Self, String> {
        let mut command = std::process::Command::new(java);
        command.args(QUICK_START).args(["-XX:+UseSerialGC", "-Xms256m", "-Xss8m", "-cp"]).arg(agent_jars.agent());
        command.arg("fixpick.CompileServer").current_dir(copy.folder()).envs(copy.environment());
        let mut server = JvmServer::start(command, &Default::default())?;
        server.send("compile-against", class_path.iter().map(|entry| files::name(entry)));
        Ok(Self(server))
    }

    /// Compiles `sources`, each a path and a text. `class` names a class that the build has compiled, as in
    /// `shop/Cart`; its class file shows which Java version and options to use.
    pub fn compile(
        &mut self,
        class: &str,
        sources: &[[String; 2]],
        strictness: Strictness,
        monitor: &Monitor,
    ) -> Result<Compiled, String> {
        self.0.send(
            "compile",
            [class, strictness.into()].into_iter().chain(sources.iter().flatten().map(String::as_str)),
        );
        let (mut files, mut warnings, deadline) = (Vec::new(), Vec::new(), Instant::now() + LONGEST_COMPILE);
        loop {
            let reply = self.0.receive(deadline, monitor).map_err(|silence| match silence {
                NoReply::Broken(cause) => cause,
                _ => "the in-memory compiler does not answer".to_string(),
            })?;
            match reply.word.as_str() {
                "class" => files.push((reply.text(0), reply.bytes(1).to_vec())),
                "warning" => warnings.push(reply.text(0)),
                "compiled" => {
                    return Ok(Compiled::Classes(Classes {
                        files,
                        code: reply.text(0),
                        shape: reply.text(1),
                        warnings,
                    }));
                }
                _ => return Ok(Compiled::Rejected(reply.text(0))),
            }
        }
    }
}
