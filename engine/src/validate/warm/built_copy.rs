//! The copy of the project that the first run built. Locating does not need it, so it is made ready at its first use.

use std::sync::{Arc, LazyLock};

use super::order::OrderedClasses;
use crate::suite::Suite;
use crate::workspace::{BuildOutputs, Snapshot, WorkingCopy};
use crate::{Monitor, Result};

pub(super) struct BuiltCopy {
    /// As the first run left it. Each job's copy starts from this.
    pub snapshot: Arc<Snapshot>,
    pub ordered: OrderedClasses,
    /// It stays in place, since built files may name its paths.
    pub original: WorkingCopy,
}

pub(super) type LazyBuiltCopy = LazyLock<Result<BuiltCopy>, Box<dyn FnOnce() -> Result<BuiltCopy> + Send>>;

impl BuiltCopy {
    /// With `outputs`, the copy is still empty, and gets them from the cache.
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
}
