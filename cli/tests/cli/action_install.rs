//! The GitHub action installs the released program, and only if its checksum is right.

use crate::support::*;

const ARCHIVE: &str = concat!("fixpick-v", env!("CARGO_PKG_VERSION"), "-x86_64-unknown-linux-musl.tar.gz");
const RELEASE: &str = concat!("releases/download/v", env!("CARGO_PKG_VERSION"));

/// Installs from a release in this folder, and prints the exit code and what the installed program says.
fn install(folder: &Folder) -> String {
    let script = quote(in_repository("scripts/action-install.sh").to_str().unwrap());
    let runner = "RUNNER_OS=Linux RUNNER_ARCH=X64 RUNNER_TEMP=$(mktemp -d -p $PWD) GITHUB_PATH=$PWD/path";
    let command = format!("PATH=/usr/bin:/bin {runner} RELEASES_URL=file://$PWD/releases bash {script}");
    folder
        .sh(&format!(": > path; {command} 2>&1; echo exit $?; if [ -s path ]; then sh $(cat path)/fixpick; fi"))
        .stdout
}

#[test]
fn a_release_is_installed_unless_its_checksum_differs() {
    let folder = Folder::new();
    folder.write(&format!("{RELEASE}/fixpick"), "echo the released program");
    folder.sh(&format!("cd {RELEASE} && tar -czf {ARCHIVE} fixpick && sha256sum {ARCHIVE} > SHA256SUMS"));
    assert_eq!(install(&folder), "exit 0\nthe released program\n");

    folder.sh(&format!("echo changed >> {RELEASE}/{ARCHIVE}"));
    assert_matches(&install(&folder), "does not have the checksum.*\nexit 1\n$");
}
