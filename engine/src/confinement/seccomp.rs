//! Intercepts the system calls with which confined code opens a file for writing, or creates, deletes or renames one.
//!
//! Landlock does not report what it refuses, and it cannot protect a folder inside a writable one. This module does
//! both, through seccomp's user notifications. It only guards against accidents; Landlock enforces the real limits.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use nix::errno::Errno;
use nix::libc::{self, c_long, seccomp_notif, seccomp_notif_resp, sock_filter};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::unistd::{AccessFlags, access};

use super::rules::WriteRules;

const MOST_REFUSALS: usize = 1_000;

#[derive(Clone, Copy, PartialEq)]
enum Action {
    /// Opens a file. The value is the index of the argument that holds the flags.
    Open(u32),
    Make,
    Remove,
    Replace,
}

/// What a call does to one of its paths: the action, and the indices of the arguments that hold the base folder and the
/// path.
type Operand = (Action, Option<usize>, usize);

const CALLS: &[(c_long, &[Operand])] = {
    use Action::*;
    &[
        (libc::SYS_openat, &[(Open(2), Some(0), 1)]),
        (libc::SYS_mkdirat, &[(Make, Some(0), 1)]),
        (libc::SYS_symlinkat, &[(Make, Some(1), 2)]),
        (libc::SYS_linkat, &[(Make, Some(2), 3)]),
        (libc::SYS_unlinkat, &[(Remove, Some(0), 1)]),
        (libc::SYS_renameat2, &[(Remove, Some(0), 1), (Replace, Some(2), 3)]),
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        (RENAMEAT, &[(Remove, Some(0), 1), (Replace, Some(2), 3)]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_open, &[(Open(1), None, 0)]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_creat, &[(Replace, None, 0)]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_mkdir, &[(Make, None, 0)]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_symlink, &[(Make, None, 1)]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_link, &[(Make, None, 1)]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_unlink, &[(Remove, None, 0)]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_rmdir, &[(Remove, None, 0)]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_rename, &[(Remove, None, 0), (Replace, None, 1)]),
    ]
};
/// The libc crate lacks this call's number on ARM.
const RENAMEAT: c_long = if cfg!(target_arch = "x86_64") { 264 } else { 38 };

nix::ioctl_readwrite!(receive_notification, b'!', 0, seccomp_notif);
nix::ioctl_readwrite!(send_response, b'!', 1, seccomp_notif_resp);

/// A BPF program that passes the calls of [`CALLS`] to the listener, apart from those that open a file only to read it.
fn filter() -> Vec<sock_filter> {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W};
    let step =
        |code: u32, k: u32, skipped_if_false: u8| sock_filter { code: code as u16, jt: 0, jf: skipped_if_false, k };
    let load = |offset: u32| step(BPF_LD | BPF_W | BPF_ABS, offset, 0);
    let (notify, allow) = (step(BPF_RET, libc::SECCOMP_RET_USER_NOTIF, 0), step(BPF_RET, libc::SECCOMP_RET_ALLOW, 0));
    let writing = (libc::O_WRONLY | libc::O_RDWR | libc::O_CREAT) as u32;
    // The call's number is at offset 0, and its arguments have 8 bytes each from offset 16.
    let mut program = vec![load(0)];
    for &(number, operands) in CALLS {
        let steps = match operands[0].0 {
            Action::Open(flags) => vec![load(16 + 8 * flags), step(BPF_JMP | BPF_JSET, writing, 1), notify, allow],
            _ => vec![notify],
        };
        program.push(step(BPF_JMP | BPF_JEQ, number as u32, steps.len() as u8));
        program.extend(steps);
    }
    program.push(allow);
    program
}

/// Installs the seccomp filter and returns its listener. This thread and the processes that it starts then wait at each
/// call in [`CALLS`] until [`answer_calls`] has seen it.
///
/// `None` if the system cannot provide a listener, for example inside another sandbox that already has one.
pub(super) fn listen_to_this_thread() -> Option<OwnedFd> {
    let mut filter = filter();
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // The last flag keeps a signal from interrupting the wait. It needs Linux 5.19, so try without it too.
    [flags | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, flags].into_iter().find_map(|flags| {
        // SAFETY: the kernel copies the program during the call, and returns a descriptor that nothing else owns.
        unsafe {
            let listener = libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program);
            (listener >= 0).then(|| OwnedFd::from_raw_fd(listener as i32))
        }
    })
}

/// Answers the listener's notifications: denies writes to the user's project, and records every refused path under
/// `marker`. Returns when the last watched process has exited.
pub(super) fn answer_calls(listener: &OwnedFd, rules: &WriteRules, marker: &OsString) {
    loop {
        let mut waiting = [PollFd::new(listener.as_fd(), PollFlags::POLLIN)];
        match poll(&mut waiting, PollTimeout::NONE) {
            Ok(_) if waiting[0].revents().is_some_and(|events| events.contains(PollFlags::POLLIN)) => {}
            Err(Errno::EINTR) => continue,
            _ => return,
        }
        // SAFETY: the struct holds only integers, and the kernel requires it to be zeroed.
        let mut call: seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the pointer is to the struct that this request fills. It fails if the caller has died.
        if unsafe { receive_notification(listener.as_raw_fd(), &raw mut call) }.is_err() {
            continue;
        }
        let go_on = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        let mut response = seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: go_on };
        for path in changed_paths(&call) {
            let is_protected = rules.protects(&path);
            if is_protected {
                (response.error, response.flags) = (-libc::EACCES, 0);
            }
            if is_protected || !rules.writable.iter().any(|folder| path.starts_with(folder)) {
                let mut refused = rules.refused.lock().expect("no holder panics");
                let paths = refused.entry(marker.clone()).or_default();
                paths.extend((paths.len() < MOST_REFUSALS).then_some(path));
            }
        }
        // SAFETY: the pointer is to the struct that this request reads.
        _ = unsafe { send_response(listener.as_raw_fd(), &raw mut response) };
    }
}

/// The real paths that a call would change without the confinement.
fn changed_paths(call: &seccomp_notif) -> impl Iterator<Item = PathBuf> {
    let operands = CALLS.iter().filter(|known| known.0 == c_long::from(call.data.nr)).flat_map(|known| known.1);
    operands.filter_map(|&(action, base, path)| {
        let named = named_path(call.pid, base.map(|base| call.data.args[base] as i32), call.data.args[path])?;
        // These paths depend on the process: resolved here, they would lead to Fixpick's own files.
        if named.starts_with("/proc") || named.starts_with("/dev") {
            return None;
        }
        let entry = named.parent()?.canonicalize().ok()?.join(named.file_name()?);
        let may_write = |path: &Path| access(path, AccessFlags::W_OK).is_ok();
        match (action, entry.symlink_metadata().is_ok()) {
            (Action::Open(_), true) => entry.canonicalize().ok().filter(|file| may_write(file)),
            (Action::Make, true) | (Action::Remove, false) => None,
            _ => may_write(entry.parent()?).then_some(entry),
        }
    })
}

/// Reads a path from a process's memory. `base` is the descriptor of the folder that a relative path starts from.
fn named_path(process: u32, base: Option<i32>, address: u64) -> Option<PathBuf> {
    let mut bytes = [0; libc::PATH_MAX as usize];
    let length = File::open(format!("/proc/{process}/mem")).ok()?.read_at(&mut bytes, address).ok()?;
    let path = Path::new(OsStr::from_bytes(bytes[..length].split(|&byte| byte == 0).next()?));
    let folder = match base {
        _ if path.is_absolute() => return Some(path.into()),
        None | Some(libc::AT_FDCWD) => format!("/proc/{process}/cwd"),
        Some(descriptor) => format!("/proc/{process}/fd/{descriptor}"),
    };
    Some(fs::read_link(folder).ok()?.join(path))
}
