//! Tests the whole pipeline on small projects whose test command is a shell script, so that no JVM has to start.

mod apply;
mod check;
mod repair;

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::{Command, MarkedBug, MarkedFile, Monitor, Project, ProjectOptions, TestCommands};

const CART: &str = "package shop;
class Cart {
    int due(int net, int tax) {
        int gross = net + tax;
        return net;
    }
}
";

/// What JUnit prints for a test that fails in `Cart.due`.
const JUNIT_FAILURE: &str = "printf 'There was 1 failure:\\n1) addsTax(shop.CartTest)\\njava.lang.IllegalStateException\\n\
    \\tat shop.Cart.due(Cart.java:5)\\n\\tat shop.CartTest.addsTax(CartTest.java:4)\\n\\nTests run: 1,  Failures: 1\\n'; exit 1";

/// A test command that passes once `Cart.due` returns the gross amount.
fn cart_test() -> String {
    format!("grep -q 'return gross;' src/shop/Cart.java || {{ {JUNIT_FAILURE}; }}")
}

fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        crate::files::write(&folder.path().join(name), bytes).unwrap();
    }
    folder
}

fn shop() -> TempDir {
    folder_with(&[("src/shop/Cart.java", CART.as_bytes())])
}

/// Opens a project with the test command `test`. `faulty` is a file and its faulty line; without it, the lines are
/// located.
fn open(folder: &Path, test: &str, faulty: Option<(&str, usize)>) -> Project {
    let bug = faulty.map(|(name, line)| {
        let file = MarkedFile { lines: vec![line], ..MarkedFile::read(&folder.join(name)).unwrap() };
        MarkedBug { files: vec![file], ..MarkedBug::default() }
    });
    let commands = Some(TestCommands::new(Command::shell(test)));
    Project::open(folder, ProjectOptions { commands, bug, ..ProjectOptions::default() }, &Monitor::silent()).unwrap()
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}
