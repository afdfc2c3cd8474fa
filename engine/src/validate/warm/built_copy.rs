//! The copy of the project that the first run built. Locating does not need it, so it is prepared on first use.

use std::sync::{Arc, LazyLock};

use fixpick_core::change::Tree;

use super::order::OrderedClasses;
use crate::build_settings::is_build_setting;
use crate::suite::Suite;
use crate::workspace::{BuildOutputs, Snapshot, WorkingCopy};
use crate::{Monitor, Result};

/// Text in a build file that shows a javac plug-in or a pluggable type checker. These reject code that plain javac
/// accepts.
const COMPILER_PLUG_INS: [&str; 5] = [
    "-Xplugin:",
    "error_prone_core",
    "net.ltgt.errorprone",
    "org.checkerframework.checker.",
    "jdk.compiler/com.sun.tools",
];
pub(super) struct BuiltCopy {
    /// The project as the first run left it. Each job's copy starts from this.
    pub snapshot: Arc<Snapshot>,
    pub ordered: OrderedClasses,
    /// The copy that the build ran in. It is kept, since built files may contain its paths.
    pub original: WorkingCopy,
}

pub(super) type LazyBuiltCopy = LazyLock<Result<BuiltCopy>, Box<dyn FnOnce() -> Result<BuiltCopy> + Send>>;

impl BuiltCopy {
    /// Defers the preparation until first use. If `outputs` is given, `original` is still empty, and is filled with
    /// those cached build outputs.
    pub fn lazy(
        mut original: WorkingCopy,
        outputs: Option<BuildOutputs>,
        suite: &Suite,
        monitor: &Monitor,
    ) -> LazyBuiltCopy {
        let (endings, monitor) = (suite.tests.iter().map(|test| test.name.source_ending()).collect(), monitor.clone());
        LazyLock::new(Box::new(move || {
            outputs.iter().try_for_each(|outputs| outputs.restore(&mut original))?;
            let snapshot = Arc::new(original.snapshot_as_it_is(&monitor)?);
            Ok(Self { ordered: OrderedClasses::among(endings, &snapshot), snapshot, original })
        }))
    }

    pub fn has_compiler_plug_in(&self) -> bool {
        let is_build_file = |path: &&String| is_build_setting(path);
        let mut texts = self.snapshot.paths().iter().filter(is_build_file).filter_map(|path| self.snapshot.read(path));
        texts.any(|text| COMPILER_PLUG_INS.iter().any(|name| memchr::memmem::find(&text, name.as_bytes()).is_some()))
    }
}
