//! Turns Ctrl-C, SIGTERM and SIGHUP into a cancellation request for the engine.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

use fixpick_engine::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The cancellation token that a caught signal sets.
pub fn interruption() -> Cancel {
    INTERRUPTED.clone().into()
}

/// Installs the signal handlers. After this call, a signal cancels the work, so that child processes are stopped and
/// temporary files removed. Before it, a signal ends the program at once.
pub fn catch() -> std::io::Result<()> {
    let mut signals = vec![SIGINT, SIGTERM];
    #[cfg(unix)]
    if !is_hang_up_ignored() {
        signals.push(libc::SIGHUP);
    }
    signals.into_iter().try_for_each(|signal| signal_hook::flag::register(signal, INTERRUPTED.clone()).map(drop))
}

/// Whether SIGHUP is ignored, as it is under `nohup`. Installing a handler would then defeat `nohup`.
#[cfg(unix)]
fn is_hang_up_ignored() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
