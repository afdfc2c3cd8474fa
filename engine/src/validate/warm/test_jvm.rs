//! A warm JVM that is configured like the build's test JVM, and runs tests with one patch after another.

use std::time::{Duration, Instant};

use crate::confinement::WriteAccess;
use crate::jvm::{AgentJars, Classes, fields};
use crate::jvm::{JvmServer, NoReply, QUICK_START};
use crate::suite::{Fork, TestResult};
use crate::workspace::WorkingCopy;
use crate::{Monitor, files};

/// Extra time on top of a run's own limit, since the JVM may be starting or collecting garbage.
const STARTUP_GRACE: Duration = Duration::from_secs(20);
/// A JVM is replaced after this many runs, since the threads and class loaders that tests leave behind add up.
const MOST_RUNS: usize = 2_000;
const MOST_THREADS: usize = 300;

/// What is loaded afresh for each run. Later variants are slower, and closer to the real build.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum Isolation {
    Project,
    ProjectAndLibraries,
    Jvm,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    /// The limit on the test thread's CPU time. It applies only while the thread spins in the project's loops.
    pub busy: Duration,
    /// The limit on wall-clock time.
    pub total: Duration,
}

pub(crate) enum JvmRunResult {
    Finished {
        results: Vec<TestResult>,
        has_patch_taken_effect: bool,
    },
    TimedOut,
    /// The code ended the JVM.
    Exited,
}

pub(crate) struct TestJvm {
    server: JvmServer,
    pub isolation: Isolation,
    runs: usize,
    /// Whether this JVM must be replaced before the next run.
    pub is_spent: bool,
}

impl TestJvm {
    /// Starts the JVM. The paths in `fork` must point into `copy`. An error is a reason to use the real build instead.
    pub fn start(
        fork: &Fork,
        isolation: Isolation,
        agent_jars: &AgentJars,
        copy: &WorkingCopy,
        access: &WriteAccess,
    ) -> Result<Self, String> {
        let (mut afresh, mut kept) = (Vec::new(), Vec::new());
        for entry in &fork.class_path {
            if isolation != Isolation::Project || entry.starts_with(copy.folder()) {
                afresh.push(entry.clone());
            } else {
                kept.push(entry.clone());
            }
        }
        kept.push(agent_jars.agent());
        let mut command = access.command(&fork.java);
        // Cap the heap, so that a patch cannot use up the machine's memory. If the build sets its own limit, that comes
        // later on the command line, and wins.
        command.args(QUICK_START).args(["-Xmx1g", "-XX:-OmitStackTraceInFastThrow"]);
        if !fork.arguments.iter().any(|argument| argument.ends_with("GC")) {
            command.arg("-XX:+UseSerialGC");
        }
        command
            .args(&fork.arguments)
            .arg(format!("-javaagent:{}", files::name(&agent_jars.agent())))
            .arg("fixpick.TestServer");
        command.current_dir(&fork.folder).env_clear().envs(fork.variables.clone()).envs(copy.environment());
        // Pass the class path in a variable, which on Windows can be longer than an argument.
        command
            .env("CLASSPATH", std::env::join_paths(kept).map_err(|cause| cause.to_string())?)
            .env("PWD", &fork.folder);
        let mut server = JvmServer::start(command, access)?;
        for (key, value) in &fork.properties {
            server.send("property", [key, value]);
        }
        for entry in &afresh {
            server.send("load-afresh", [files::name(entry)]);
        }
        Ok(Self { server, isolation, runs: 0, is_spent: false })
    }

    /// In the next run, the resources in this folder hide the project's own.
    pub fn load_first(&mut self, folder: &std::path::Path) {
        self.server.send("load-first", [files::name(folder)]);
    }

    /// Runs tests by their ids, with these classes in place of the built ones.
    pub fn run(
        &mut self,
        classes: &Classes,
        ids: &[&str],
        limits: Limits,
        monitor: &Monitor,
    ) -> Result<JvmRunResult, String> {
        // The first run loads the test framework too.
        let start_up = if self.runs == 0 { STARTUP_GRACE } else { Duration::ZERO };
        self.runs += 1;
        self.is_spent = true;
        for (name, bytes) in &classes.files {
            self.server.send("class", [name.clone(), fields::encoded(bytes)]);
        }
        let milliseconds =
            [limits.busy + start_up / 4, limits.total + start_up].map(|limit| limit.as_millis().to_string());
        self.server.send("run", milliseconds.iter().map(String::as_str).chain(ids.iter().copied()));
        let (mut results, deadline) = (Vec::new(), Instant::now() + limits.total + start_up + STARTUP_GRACE);
        let ending = loop {
            match self.server.receive(deadline, monitor) {
                Ok(reply) => match TestResult::of(&reply) {
                    Some(result) => results.push(result),
                    None => break reply,
                },
                Err(NoReply::Unanswered) => return Ok(JvmRunResult::TimedOut),
                Err(NoReply::Ended(Some(_))) => return Ok(JvmRunResult::Exited),
                Err(NoReply::Ended(None)) => return Err("it was stopped by a signal".into()),
                // JUnit 5 aborts the run on an OutOfMemoryError, instead of reporting a failed test.
                Err(NoReply::Broken(cause)) if cause.contains("OutOfMemoryError") => return Ok(JvmRunResult::Exited),
                Err(NoReply::Broken(cause)) => return Err(cause),
            }
        };
        self.is_spent = ending.word == "stuck"
            || self.isolation == Isolation::Jvm
            || self.runs >= MOST_RUNS
            || ending.number(0) > MOST_THREADS
            || results.iter().any(|result| result.trace.contains("OutOfMemoryError"));
        let has_patch_taken_effect = ending.text(1) == "true";
        Ok(if ending.word == "done" {
            JvmRunResult::Finished { results, has_patch_taken_effect }
        } else {
            JvmRunResult::TimedOut
        })
    }
}
