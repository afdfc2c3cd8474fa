//! The Java project of `tests/fixtures/shop`, and commands for its Invoice bug: line 16 returns `net`, not `gross`.

use std::process::Command;

use super::{Folder, assert_contains, in_repository, quote};

pub const INVOICE: &str = "src/shop/Invoice.java";
/// The same file from the test's folder.
pub const SHOP_INVOICE: &str = "shop/src/shop/Invoice.java";
pub const BUG: &str = "shop/src/shop/Invoice.java:16";
pub const CHECK: &str = "./check.sh shop.InvoiceTest";
pub const ANT: &str = "ant -Dtest=shop.InvoiceTest";

/// Runs JUnit on classes that are already compiled. The class path comes next.
pub const JAVA: &str = "java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp";

/// A folder with the project in `shop`, and its fix in `fix.diff`. Its tests run under real javac and JUnit.
pub fn real_shop() -> Folder {
    let mut folder = shop();
    let found = Command::new(in_repository("scripts/junit-classpath.sh")).output().unwrap();
    assert!(found.status.success(), "JUnit 4 is not installed. Run scripts/setup.sh.");
    folder.set_variable("JUNIT_CLASSPATH", String::from_utf8(found.stdout).unwrap().trim());
    folder.set_variable("ANT_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    folder
}

/// The same with `fake-junit.sh` as its `check.sh`. Use it where a real JVM would prove nothing more.
pub fn fake_shop() -> Folder {
    let folder = shop();
    folder.write_program("shop/check.sh", include_str!("fake-junit.sh"));
    folder
}

fn shop() -> Folder {
    let folder = Folder::new();
    folder.copy_in("tests/fixtures/shop", "shop");
    folder.write("fix.diff", folder.diff_returning("gross"));
    folder
}

/// A command line for `repair`, with `test` as the test command.
pub fn repair(arguments: &str, test: &str) -> String {
    format!("repair --project shop {arguments} --test {}", quote(test))
}

/// A command line for `check`, with `test` as the test command.
pub fn check(arguments: &str, test: &str) -> String {
    format!("check --project shop {arguments} --test {}", quote(test))
}

/// A diff that adds a file of one line.
pub fn diff_adding(file: &str, line: &str) -> String {
    format!("--- /dev/null\n+++ b/{file}\n@@ -0,0 +1 @@\n+{line}\n")
}

impl Folder {
    /// What `diff -u` makes of an edit to one of the shop's files.
    #[track_caller]
    pub fn diff_of(&self, file: &str, old: &str, new: &str) -> String {
        let before = self.read(&format!("shop/{file}"));
        assert_contains(&before, old);
        self.write("../edited", before.replacen(old, new, 1));
        self.sh_exiting(1, &format!("diff -u --label a/{file} --label b/{file} shop/{file} ../edited")).stdout
    }

    /// A diff that makes the faulty line return this.
    pub fn diff_returning(&self, value: &str) -> String {
        self.diff_of(INVOICE, "return net;", &format!("return {value};"))
    }

    /// A diff that puts a statement before the faulty line.
    pub fn diff_inserting(&self, statement: &str) -> String {
        self.diff_of(INVOICE, "return net;", &format!("{statement} return net;"))
    }

    /// Gives the fake shop a test `shop.{class}#holds`, which passes if the script succeeds.
    pub fn add_fake_test(&self, class: &str, script: &str) {
        self.write(&format!("shop/test/shop/{class}.sh"), script);
    }

    /// Gives the real shop a test `shop.{class}#holds`.
    pub fn add_junit_test(&self, class: &str, body: &str) {
        let method = format!("@org.junit.Test public void holds() throws Exception {{ {body} }}");
        self.write(
            &format!("shop/test/shop/{class}.java"),
            format!("package shop; public class {class} {{ {method} }}"),
        );
    }
}
