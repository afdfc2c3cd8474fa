//! The commands that build and test a project.

use crate::Command;

#[derive(Debug, Clone)]
pub struct TestCommands {
    /// Runs first. If it fails, the code does not compile.
    pub compile: Option<Command>,
    /// Runs only the target tests, before all of them.
    pub failing: Option<Command>,
    /// Runs every test.
    pub all: Command,
}

impl TestCommands {
    pub fn new(all: Command) -> Self {
        Self { compile: None, failing: None, all }
    }

    pub(crate) fn each_mut(&mut self) -> impl Iterator<Item = &mut Command> {
        self.compile.iter_mut().chain(&mut self.failing).chain([&mut self.all])
    }

    /// Every argument of every command.
    pub(crate) fn arguments(&self) -> impl Iterator<Item = &String> {
        self.compile.iter().chain(&self.failing).chain([&self.all]).flat_map(|command| &command.arguments)
    }
}
