//! The commands that build and test a project.

use fixpick_core::change::Tree;

use crate::Command;
use crate::confinement::MavenRepository;
use crate::workspace::WorkingCopy;

/// The commands that build and test a project, in the order in which they run.
#[derive(Debug, Clone)]
pub struct TestCommands {
    /// Runs first. If it fails, the code does not compile.
    pub compile: Option<Command>,
    /// Runs only the target tests, as a quick check before `all`.
    pub failing: Option<Command>,
    /// Runs every test.
    pub all: Command,
}

impl TestCommands {
    /// The local repository that these commands have just used in this copy. `None` if they do not run Maven.
    pub(crate) fn maven_repository(&self, copy: &WorkingCopy, project: &dyn Tree) -> Option<MavenRepository> {
        let mut words = self.arguments().flat_map(|argument| argument.split(|c: char| !c.is_alphanumeric()));
        let names_maven = words.any(|word| word == "mvn" || word == "mvnw");
        let usual = || Some(dirs::home_dir().filter(|_| names_maven)?.join(".m2/repository"));
        Some(MavenRepository::new(super::reports::maven_repository(copy).or_else(usual)?, project))
    }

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
