//! Looks up the signatures of the types on a build's class path, using the build's own JDK.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use fixpick_core::java::Library;

use super::AgentJars;
use super::server::{JvmServer, NoReply};
use crate::{Monitor, files};

const LONGEST_ANSWER: Duration = Duration::from_secs(30);

/// A [`Library`] that asks a helper JVM for signatures, and caches its answers. If that JVM fails, further lookups find
/// nothing, and patches are made from the project's sources alone.
pub struct ClassPath(Mutex<Lookup>);

struct Lookup {
    server: Option<JvmServer>,
    known: HashMap<String, Option<String>>,
}

impl ClassPath {
    pub(crate) fn new(java: &Path, entries: &[PathBuf], agent_jars: &AgentJars) -> Self {
        let mut command = std::process::Command::new(java);
        command.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"]).arg(agent_jars.agent());
        command.arg("fixpick.SignatureServer");
        let mut server = JvmServer::start(command, &Default::default()).ok();
        if let Some(server) = &mut server {
            server.send("look-in", entries.iter().map(|entry| files::name(entry)));
        }
        Self(Mutex::new(Lookup { server, known: HashMap::new() }))
    }
}

impl Lookup {
    fn ask(&mut self, class: &str) -> Option<String> {
        let server = self.server.as_mut()?;
        server.send("describe", [class]);
        match server.receive(Instant::now() + LONGEST_ANSWER, &Monitor::silent()) {
            Ok(reply) => Some(reply.text(0)).filter(|rows| !rows.is_empty()),
            // This class may refer to a missing type. Other classes can still be looked up, so keep the JVM.
            Err(NoReply::Broken(_)) => None,
            Err(_) => {
                self.server = None;
                None
            }
        }
    }
}

impl Library for ClassPath {
    fn signatures(&self, class: &str) -> Option<String> {
        let mut lookup = self.0.lock().expect("no holder panics");
        if !lookup.known.contains_key(class) {
            let rows = lookup.ask(class);
            lookup.known.insert(class.into(), rows);
        }
        lookup.known[class].clone()
    }
}
