//! A language model's answer, however it is written, becomes the change that it means.

use fixpick_core::java::SourceFile;
use fixpick_core::model::Question;
use proptest::prelude::*;

use crate::support::assert_refused;

const CART: &str = "package shop;

import java.util.List;

public class Cart {
    private static final int LIMIT = 10;

    /** The sum of the prices. */
    @Override
    public int total(List<Integer> prices) {
        int sum = 0; // in cents
        // Every price counts.
        for (int i = 1; i < prices.size(); i++) {
            sum += prices.get(i);
        }
        return sum;
    }

    public int total(int price) {
        return price;
    }
}
";
const METHOD: &str = "public int total(List<Integer> prices) {
    int sum = 0;
    for (int i = 0; i < prices.size(); i++) {
        sum += prices.get(i);
    }
    return sum;
}";
const OLD: &str = "for (int i = 1; i < prices.size(); i++) {";
const NEW: &str = "for (int i = 0; i < prices.size(); i++) {";

/// Each changed file's name and text.
fn changes(cart: &str, answer: &str) -> fixpick_core::Result<Vec<(String, String)>> {
    let files = [
        ("src/main/java/shop/Cart.java", cart),
        (
            "src/main/java/shop/Tax.java",
            "package shop;\n\nclass Tax {\n    int rate() {\n        return 7;\n    }\n}\n",
        ),
        (
            "src/test/java/shop/CartTest.java",
            "package shop;\nclass CartTest {\n    void sums() {\n        check(3);\n    }\n}\n",
        ),
    ];
    let files = files.map(|(name, text)| SourceFile { name: name.into(), text: text.into() });
    let change = Question::new(&files, &[(0, 13)]).read_answer(answer, &|_| None)?;
    Ok(change
        .files()
        .map(|(name, file)| (name.into(), String::from_utf8(file.new.clone().unwrap()).unwrap()))
        .collect())
}

fn cart_after(answer: &str) -> String {
    let mut changes = changes(CART, answer).unwrap_or_else(|error| panic!("{error}\n{answer}"));
    assert!(changes.len() == 1 && changes[0].0.ends_with("/Cart.java"), "{changes:?}");
    changes.remove(0).1
}

fn fenced(code: &str) -> String {
    format!("```java\n{code}\n```\n")
}

#[test]
fn one_fix_in_many_forms_gives_one_minimal_change() {
    let (buggy, fixed) = (METHOD.replace(NEW, OLD), CART.replace(OLD, NEW));
    let indented = String::from_iter(fenced(METHOD).lines().map(|line| format!("   {line}\n")));
    let answers = [
        format!("The loop skips the first price.\n\n{}\nThat's it: `i` now starts at 0.", fenced(METHOD)),
        METHOD.into(),
        format!("Here's the corrected method (see below):\n\n{METHOD}\n\nIt sets i = 0, so it doesn't skip one."),
        format!("1. Change the method:\n{indented}2. Run:\n```bash\nmvn test\n```"),
        format!("Sure! ```java\n{METHOD}```"),
        format!("~~~\n{METHOD}\n~~~"),
        format!("<think>Perhaps:\n{}</think>\n{}", fenced(&METHOD.replace("i = 0", "i = 2")), fenced(METHOD)),
        format!(
            "Perhaps:\n{}No, better:\n{}The old one was:\n{}",
            fenced(&METHOD.replace("i = 0", "i = 2")),
            fenced(METHOD),
            fenced(&buggy)
        ),
        fenced(&fixed),
        fenced(&format!("public class Cart {{\n    // ... other members ...\n{METHOD}\n}}")),
        fenced(&format!(
            "class Solution {{\n{METHOD}\npublic static void main(String[] args) {{\n  new Solution().total(null);\n}}\n}}"
        )),
        fenced(METHOD) + &fenced("class CartTest {\n    @Test\n    void sums() {\n        check(4);\n    }\n}"),
        format!("```java\n{}", &fixed[..fixed.find("return price").unwrap()]),
        fenced(&format!(
            "public int total(List<Integer> prices) {{\n    // ... existing code ...\n    {NEW}\n        // ...\n    }}\n    // ...\n}}"
        )),
        format!(
            "```diff\n--- a/Cart.java\n+++ b/Cart.java\n@@ -99,9 +99,2 @@\n     int made = up;\n-    {OLD}\n+    {NEW}\n         sum += prices.get(i);\n```"
        ),
        format!("```diff\n- {OLD}\n+ {NEW}\n```"),
        format!("Cart.java\n<<<<<<< SEARCH\n{OLD}\n=======\n{NEW}\n>>>>>>> REPLACE"),
        format!("Replace\n{}with\n{}", fenced(OLD), fenced(NEW)),
        format!("The loop should be:\n{}", fenced(&format!("{NEW}\n    sum += prices.get(i);\n}}"))),
        fenced(METHOD).replace('\n', "\r\n"),
        format!("Change `{OLD}` to `{NEW}`."),
        fenced(&format!("{METHOD}\npublic int total(int price) {{ ... }}")),
        fenced(&format!("{METHOD}\npublic int total(int price) {{\n    // same as before\n}}")),
        format!("{}Alternatively, lower the limit:\n{}", fenced(METHOD), fenced("private static final int LIMIT = 9;")),
        format!("{}That is, this line:\n```diff\n-{OLD}\n+{}\n```", fenced(METHOD), NEW.replace("i++", "++i")),
    ];
    for answer in answers {
        assert_eq!(cart_after(&answer), fixed, "{answer}");
    }
}

#[test]
fn a_bare_method_keeps_a_header_of_several_lines() {
    let answer = METHOD.replace("prices) {", "prices)\n        throws IllegalStateException\n{");
    assert!(
        cart_after(&format!("Fixed code\n{answer}\nThat is all"))
            .contains("prices)\n            throws IllegalStateException\n    {")
    );
}

#[test]
fn the_file_keeps_its_line_ends_and_tabs() {
    let style = |text: &str| text.replace("    ", "\t").replace('\n', "\r\n");
    assert_eq!(changes(&style(CART), &fenced(METHOD)).unwrap()[0].1, style(&CART.replace(OLD, NEW)));
}

#[test]
fn imports_helpers_and_fields_that_the_new_code_names_come_along() {
    let method = METHOD.replace("prices.get(i)", "priceOf(prices.get(i))");
    let helper = "private int priceOf(Integer price) {\n    return Objects.requireNonNullElse(price, FREE);\n}";
    let head = "import java.util.List;\nimport java.util.Map;\nimport java.util.Objects;\n\nprivate static final int FREE = 0;";
    let cart = cart_after(&fenced(&format!("{head}\n\n{method}\n\n{helper}")));
    assert!(cart.contains("import java.util.List;\nimport java.util.Objects;\n\npublic class"), "{cart}");
    assert!(cart.contains("LIMIT = 10;\n    private static final int FREE = 0;\n"), "{cart}");
    assert!(cart.contains("    }\n\n    private int priceOf(Integer price) {\n        return Objects."), "{cart}");
}

#[test]
fn an_overload_a_field_and_another_class_are_each_found() {
    assert_eq!(
        cart_after(&fenced("public int total(int cents) {\n    return -cents;\n}")),
        CART.replace("(int price)", "(int cents)").replace("return price", "return -cents")
    );
    assert_eq!(cart_after(&fenced("private static final int LIMIT = 11;")), CART.replace("= 10", "= 11"));
    let other = changes(CART, &format!("In `Tax.java`:\n{}", fenced("int rate() {\n    return 19;\n}"))).unwrap();
    assert!(other.len() == 1 && other[0].0.ends_with("Tax.java") && other[0].1.contains("        return 19;"));
}

#[test]
fn a_second_change_beside_a_method_counts_in_any_form() {
    let both = CART.replace(OLD, NEW).replace("return price", "return -price");
    let seconds = [
        format!("Also change\n{}to\n{}", fenced("return price;"), fenced("return -price;")),
        "```diff\n-return price;\n+return -price;\n```".into(),
    ];
    for second in seconds {
        assert_eq!(cart_after(&(fenced(METHOD) + &second)), both);
    }
    let braces = "```diff\n@@ public int total(int price) {\n-}\n+} // one price\n+int none() { return 0; }\n```";
    assert!(cart_after(braces).contains("return price;\n    }\n    int none()"));
}

#[test]
fn a_diff_can_insert_and_delete() {
    let guard = "```diff\n@@\n public int total(List<Integer> prices) {\n+    if (prices == null) return 0;\n     int sum = 0;\n```";
    assert_eq!(
        cart_after(guard),
        CART.replace("        int sum", "        if (prices == null) return 0;\n        int sum")
    );
    assert_eq!(
        cart_after("```diff\n-    sum += prices.get(i);\n```"),
        CART.replace("            sum += prices.get(i);\n", "")
    );
}

#[test]
fn an_answer_with_no_change_to_main_sources_says_why() {
    let cases = [
        ("I cannot help with that.".to_string(), "no Java code"),
        (format!("<think>Let me try\n{}", fenced(METHOD)), "cut off"),
        (format!("```java\n{}", &METHOD[..90]), "cut off"),
        (fenced(&METHOD.replace(NEW, OLD)), "same as before"),
        (fenced("class CartTest {\n    void sums() {\n        check(4);\n    }\n}"), "only tests"),
        ("```diff\n--- a/pom.xml\n+++ b/pom.xml\n@@ -1 +1 @@\n-<a/>\n+<skipTests/>\n```".into(), "other files"),
        ("```diff\n--- a/src/test/java/shop/CartTest.java\n+++ b/src/test/java/shop/CartTest.java\n@@ -4 +4 @@\n-check(3);\n+check(4);\n```".into(), "only tests"),
        ("--- /dev/null\n+++ b/../../Outside.java\n@@ -0,0 +1 @@\n+class Outside {}\n".into(), "fits no single place"),
        (format!("Add this line at the start:\n{}", fenced("sum += prices.size();")), "where its lines go"),
        (fenced("if (i < prices.size()) {\n    sum += prices.get(i);\n}"), "where its lines go"),
        (fenced("int unrelated(int x) {\n    return x;\n}"), "none of the methods"),
    ];
    for (answer, why) in cases {
        assert_refused(changes(CART, &answer), &[why]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 600, ..Default::default() })]
    #[test]
    fn any_answer_changes_main_sources_or_nothing(parts in prop::collection::vec(prop::sample::select(vec![
        "```java\n", "```diff\n", "```\n", METHOD, OLD, NEW, "\n", "\n-", "\n+", "\n@@", "{", "}", "(", ")", "é", "\"", "/*", "// ...\n", "@A",
        "class Cart {", "class CartTest {", "void sums() { }", "import a.*;", "=", ";", "<<<<<<<\n", "\n=======\n", "\r", "return sum;",
    ]), 0..14)) {
        let changed = changes(CART, &parts.concat()).unwrap_or_default();
        prop_assert!(changed.iter().all(|(name, _)| name.starts_with("src/main/")));
    }
}
