//! Ctrl-C and its kin, as the engine's wish to cancel.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

use fixpick_engine::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn interruption() -> Cancel {
    INTERRUPTED.clone().into()
}

/// From here on, a signal stops the children and cleans up, where it would have ended the program at once.
pub fn catch() -> std::io::Result<()> {
    let mut signals = vec![SIGINT, SIGTERM];
    #[cfg(unix)]
    if !is_hang_up_ignored() {
        signals.push(libc::SIGHUP);
    }
    signals.into_iter().try_for_each(|signal| signal_hook::flag::register(signal, INTERRUPTED.clone()).map(drop))
}

/// That is all that `nohup` does, and a handler would undo it.
#[cfg(unix)]
fn is_hang_up_ignored() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
