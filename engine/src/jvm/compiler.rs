//! javac in a JVM that stays warm from patch to patch.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::AgentJars;
use super::server::{JvmServer, NoReply, QUICK_START};
use crate::workspace::WorkingCopy;
use crate::{Monitor, files};

const LONGEST_COMPILE: Duration = Duration::from_secs(120);

#[derive(Debug, Clone, Default)]
pub(crate) struct Classes {
    /// Each class's name and bytes.
    pub files: Vec<(String, Vec<u8>)>,
    /// Equal for two sources that give the same code.
    pub code: String,
    /// Equal if other files would compile against them in the same way.
    pub shape: String,
    /// The kind of each of javac's warnings. Only a strict compile has any.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, strum::IntoStaticStr)]
pub(crate) enum Strictness {
    /// It accepts all that any build would.
    Lenient,
    /// With `--release` and all of `-Xlint`, as the strictest builds have them.
    Strict,
}

pub(crate) enum Compiled {
    Classes(Classes),
    /// With javac's first complaint.
    Rejected(String),
}

pub(crate) struct Compiler(JvmServer);

impl Compiler {
    /// Here and below, an error is a reason to use the real build instead.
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

    /// `class` is one that the files declare, as in `shop/Cart`. Each source is a path and a text.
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
                _ => "its compiler does not answer".to_string(),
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
