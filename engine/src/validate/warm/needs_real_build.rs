//! Why a warm JVM gives no answer, so that the real build has to.

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum NeedsRealBuild {
    /// Another job's tests may be using the port, so the jobs should run one at a time.
    #[error("a port that the tests need is taken")]
    PortTaken,
    #[error("{0}")]
    Other(String),
}

impl From<String> for NeedsRealBuild {
    fn from(reason: String) -> Self {
        Self::Other(reason)
    }
}

impl From<crate::Error> for NeedsRealBuild {
    fn from(error: crate::Error) -> Self {
        Self::Other(error.to_string())
    }
}

impl From<&str> for NeedsRealBuild {
    fn from(reason: &str) -> Self {
        Self::Other(reason.into())
    }
}
