//! One function says what a file of a project is.

use fixpick_core::java::FileRole::{self, *};
use fixpick_core::java::role_of;

fn assert_roles(table: &[(&str, &str, FileRole)]) {
    for &(path, text, role) in table {
        assert_eq!(role_of(path, text), role, "{path}: {text}");
    }
}

#[test]
fn a_test_is_known_by_its_folders_however_deep_they_lie() {
    assert_roles(&[
        ("src/test/java/CartTest.java", "", Test),
        ("src/core/src/test/java/shop/CartIT.java", "package shop;", Test),
        ("src/core/test/shop/Checks.java", "package shop;", TestSupport),
        ("a/b/c/d/tests/Checks.java", "", TestSupport),
        ("m/src/integrationTest/java/A.java", "@Test", Test),
        ("m/src/testFixtures/java/A.java", "", TestSupport),
        ("src/it/java/A.java", "", TestSupport),
        ("shop.tests/src/shop/A.java", "package shop;", TestSupport),
        ("test/A.java", "package test;", TestSupport),
        ("test/shop/expected.txt", "", TestSupport),
        ("src/test/resources/p/src/main/A.java", "", TestSupport),
        ("src/main/resources/junit-platform.properties", "", TestSupport),
    ]);
}

#[test]
fn packages_modules_and_folders_above_the_project_may_have_any_name() {
    assert_roles(&[
        ("src/main/java/org/test/CartTest.java", "import org.junit.Test;", MainSource),
        ("test-utils/src/main/java/A.java", "", MainSource),
        ("src/org/test/A.java", "package org.test;", MainSource),
        ("src/org/build/A.java", "package org.build;", MainSource),
        ("src/it/unimi/A.java", "package it.unimi;", MainSource),
        ("latest/A.java", "", MainSource),
        ("build/src/main/java/A.java", "", MainSource),
        ("/home/tests/.work/p/src/main/java/A.java", "", MainSource),
        ("../tests/A.java", "", MainSource),
        ("./src/main/kotlin/A.kt", "", MainSource),
        ("src/main/resources/sample/src/test/a.txt", "", Resource),
    ]);
}

#[test]
fn beside_the_code_the_name_and_the_text_decide() {
    let function = "public class TTest {\n  public double t(double mu, double[] sample) { return 0; }\n}";
    assert_roles(&[
        ("src/shop/CartTest.java", "class CartTest {\n public static void main(String[] none) {}\n}", Test),
        ("TestCart.java", "", Test),
        ("Pasted.java", "import org.junit.jupiter.api.Test;", Test),
        ("Pasted.java", "class Pasted {\n  @Test void adds() {}\n}", Test),
        ("src/shop/Checks.java", "import static org.junit.Assert.assertEquals;", TestSupport),
        ("src/shop/TimeRule.java", "import org.junit.Rule;", MainSource),
        ("src/shop/Testament.java", "", MainSource),
        ("stat/TTest.java", function, MainSource),
        ("stat/TTest.java", &function.replace("return 0;", "throw new AssertionError();"), Test),
    ]);
}

#[test]
fn what_builds_and_what_is_built_is_no_source() {
    assert_roles(&[
        ("pom.xml", "", BuildFile),
        ("check.sh", "", BuildFile),
        ("buildSrc/src/main/java/A.java", "", BuildFile),
        ("target/generated-sources/shop/A.java", "package shop;", Output),
        ("m/build/generated/sources/A.java", "", Output),
        ("target/checkout/src/main/java/A.java", "", Output),
        (".history/src/main/java/A.java", "", Output),
        (".mvn/Hook.java", "", Output),
    ]);
}
