//! A language model's answer, however it is written, becomes the change that it means.

use fixpick_core::java::{Detail, Parser, SourceFile};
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

/// For each reading, each changed file's name and text.
fn readings(cart: &str, answer: &str) -> fixpick_core::Result<Vec<Vec<(String, String)>>> {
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
    let readings = Question::new(&files, &[(0, 13)]).read_answer(answer, &|_| None)?;
    let text = |bytes: &Option<Vec<u8>>| String::from_utf8(bytes.clone().unwrap()).unwrap();
    Ok(readings
        .iter()
        .map(|reading| reading.change.files().map(|(name, file)| (name.into(), text(&file.new))).collect())
        .collect())
}

/// Those of the likeliest reading.
fn changes(cart: &str, answer: &str) -> fixpick_core::Result<Vec<(String, String)>> {
    Ok(readings(cart, answer)?.remove(0))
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
    let indented: String = fenced(METHOD).lines().map(|line| format!("   {line}\n")).collect();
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
        "Change `i = 1` to `i = 0`.".into(),
        fenced(&format!("// Cart.java\n{METHOD}")),
        fenced(&format!("// Before:\n{OLD}\n\n// After:\n{NEW}")),
        fenced(&format!("// Before\n{buggy}\n\n// After\n{METHOD}")),
        format!("{}You might be tempted to write:\n{}", fenced(METHOD), fenced(&METHOD.replace("i = 0", "i = 2"))),
        format!(
            "The culprit:\n{}So with\n```\n[\"-a\", \"-b\"]\n```\none is lost. Use:\n{}Then run\n```\nmvn test\n```",
            fenced(OLD),
            fenced(NEW)
        ),
        format!(
            "{}It fails with\n```\njava.lang.AssertionError: expected:<3>\n```\n{}For example:\n{}",
            fenced(OLD),
            fenced(METHOD),
            fenced("cart.total(List.of(1, 2));")
        ),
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
fn code_that_an_answer_wraps_is_indented_as_in_the_answer() {
    let check = "if (prices.get(i) != null) {\n    sum += prices.get(i);\n}";
    let wrapped = CART.replace(
        "            sum += prices.get(i);\n",
        &check.lines().map(|line| format!("            {line}\n")).collect::<String>(),
    );
    let method = METHOD.replace(NEW, OLD).replace("sum += prices.get(i);", &check.replace('\n', "\n        "));
    for answer in [
        fenced(&method),
        fenced(&method.replace("    ", "  ")),
        format!("Wrap the call in a check:\n{}", fenced(check)),
    ] {
        assert_eq!(cart_after(&answer), wrapped, "{answer}");
    }
    let without_braces = method.replace("null) {", "null)").replace("get(i);\n        }", "get(i);");
    assert!(cart_after(&fenced(&without_braces)).contains("null)\n                sum += "));
}

#[test]
fn a_comment_that_stands_for_code_keeps_that_code() {
    for remark in ["// (same handling as above)", "// add them up", "/* ... */", "..."] {
        let method =
            METHOD.replace("sum += prices.get(i);", remark).replace("int sum = 0", "int sum = 1").replace(NEW, OLD);
        assert_eq!(cart_after(&fenced(&method)), CART.replace("int sum = 0; // in cents", "int sum = 1;"), "{remark}");
    }
    let deletion = METHOD.replace("sum += prices.get(i);", "// removed: the prices no longer count");
    assert!(!cart_after(&fenced(&deletion)).contains("sum +="));
}

#[test]
fn a_helper_counts_in_any_block_and_an_override_by_itself() {
    let helper = "/** Never below 0. */\nprivate int capped(int sum) {\n    return Math.max(sum, 0);\n}";
    let answer = format!(
        "Add this helper:\n{}Then replace\n{}with\n{}",
        fenced(helper),
        fenced("return sum;"),
        fenced("return capped(sum);")
    );
    assert!(cart_after(&answer).contains(
        "return capped(sum);\n    }\n\n    /** Never below 0. */\n    private int capped(int sum) {\n        return"
    ));
    assert!(
        cart_after(&fenced("@Override\npublic int hashCode() {\n    return 1;\n}"))
            .contains("    @Override\n    public int hashCode() {")
    );
}

#[test]
fn annotations_stay_unless_the_answer_shows_others_or_says_to_remove_one() {
    let annotated = CART.replace("public class", "@Named\n@Lazy\npublic class");
    let after = |answer: String| changes(&annotated, &answer).unwrap().remove(0).1;
    assert_eq!(after(fenced(&format!("class Cart {{\n{METHOD}\n}}"))), annotated.replace(OLD, NEW));
    assert_eq!(after(fenced("@Named\npublic class Cart {\n}")), annotated.replace("@Lazy\n", ""));
    assert_eq!(
        after(format!("Remove `@Override`:\n{}", fenced(METHOD))),
        annotated.replace(OLD, NEW).replace("    @Override\n", "")
    );
}

#[test]
fn a_change_for_another_case_is_left_out_of_the_first_reading_and_a_diagnosis_rejects_nothing() {
    let second = fenced("public int total(int price) {\n    return -price;\n}");
    assert_eq!(
        cart_after(&format!("{}If you meant refunds, use this:\n{second}", fenced(METHOD))),
        CART.replace(OLD, NEW)
    );
    let as_asked =
        format!("The first price was considered optional.\n{}{second}", fenced(&format!("// Cart.java\n{METHOD}")));
    assert_eq!(cart_after(&as_asked), CART.replace(OLD, NEW).replace("return price;", "return -price;"));
}

#[test]
fn new_lines_go_where_the_prose_says() {
    let guard = "if (prices == null) {\n    return 0;\n}";
    let (start, end) = ("        int sum = 0;", "        return sum;");
    for (lead_in, next_line) in [("Add this at the top of `total`:", start), ("Insert this before `return sum;`:", end)]
    {
        let guarded = format!("        if (prices == null) {{\n            return 0;\n        }}\n{next_line}");
        assert_eq!(cart_after(&format!("{lead_in}\n{}", fenced(guard))), CART.replace(next_line, &guarded));
    }
}

#[test]
fn a_loop_that_gains_braces_does_not_swallow_the_next_loop() {
    let old = "            if (i > LIMIT)\n                log.writeLarge(i);\n            else\n                log.writeSmall(i);\n";
    let new = "            if (i > LIMIT) {\n                log.writeLarge(i + 1);\n            } else {\n                log.writeSmall(i);\n            }\n";
    let next_loop =
        "        for (int price : prices) {\n            log.writePrice(price);\n        }\n        return sum;";
    let cart = CART.replace("            sum += prices.get(i);\n", old).replace("        return sum;", next_loop);
    let cart = cart.replace("    private static", "    private Log log;\n    private static");
    let answer = format!("Update the loop:\n{}", fenced(&format!("        {OLD}\n{new}        }}")));
    assert_eq!(changes(&cart, &answer).unwrap()[0].1, cart.replace(old, new));
}

#[test]
fn an_example_after_the_fix_is_not_part_of_it_although_it_resembles_other_code() {
    let answer =
        format!("{}A single price still comes out as it did:\n{}", fenced(METHOD), fenced("return price + 1;"));
    assert_eq!(cart_after(&answer), CART.replace(OLD, NEW));
}

#[test]
fn a_shortened_class_header_changes_nothing() {
    let cart = CART.replace("class Cart {", "class Cart extends Basket implements Sized {");
    for header in ["public class Cart extends ... {", "public final class Cart implements Sized {"] {
        let answer = fenced(&format!("{header}\n{METHOD}\n}}"));
        assert_eq!(changes(&cart, &answer).unwrap()[0].1, cart.replace(OLD, NEW), "{header}");
    }
}

#[test]
fn loose_lines_do_not_remove_a_declaration_that_is_still_used() {
    for cart in [CART.to_string(), CART.replace("class Cart {", "class Cart extends Basket {")] {
        let answer = format!("Replace\n{}with\n{}", fenced("int sum = 0;"), fenced("int count = 0;"));
        assert_refused(changes(&cart, &answer), &["would not compile"]);
    }
}

#[test]
fn each_of_two_offered_fixes_is_a_reading_and_the_asked_form_has_one() {
    let other = METHOD.replace("i = 0", "i = 2");
    let texts = |answer: &str| -> Vec<_> {
        readings(CART, answer).unwrap().into_iter().map(|mut files| files.remove(0).1).collect()
    };
    let both = texts(&format!("Option 1:\n{}Option 2:\n{}", fenced(METHOD), fenced(&other)));
    assert_eq!(both, [CART.replace("i = 1", "i = 0"), CART.replace("i = 1", "i = 2")]);
    assert_eq!(texts(&(fenced(METHOD) + &fenced("// Tax.java\nint rate() {\n    return 19;\n}"))).len(), 1);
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
        ("--- /dev/null\n+++ b/../../Outside.java\n@@ -0,0 +1 @@\n+class Outside {}\n".into(), "no single place"),
        (format!("Add this line at the start:\n{}", fenced("total += discount;")), "not declared"),
        (fenced("System.out.println(LIMIT);"), "where its lines go"),
        (fenced(&METHOD.replace("i++)", "i++")), "does not parse"),
        (format!("Replace\n{}with\n```\nmvn test\n```", fenced("return sum;")), "does not parse"),
        (fenced("int unrelated(int x) {\n    return x;\n}"),  "none of the project's methods" ),
    ];
    for (answer, why) in cases {
        assert_refused(changes(CART, &answer), &[why]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 600, ..Default::default() })]
    #[test]
    fn any_answer_gives_main_sources_that_parse_or_nothing(parts in prop::collection::vec(prop::sample::select(vec![
        "```java\n", "```diff\n", "```\n", METHOD, OLD, NEW, "\n", "\n-", "\n+", "\n@@", "{", "}", "(", ")", "é", "\"", "/*", "// ...\n", "@A",
        "class Cart {", "class CartTest {", "void sums() { }", "import a.*;", "=", ";", "<<<<<<<\n", "\n=======\n", "\r", "return sum;",
    ]), 0..14)) {
        for (name, text) in readings(CART, &parts.concat()).unwrap_or_default().concat() {
            prop_assert!(name.starts_with("src/main/"));
            prop_assert!(Parser::default().parse(&text, Detail::Everything).unwrap().problems().is_empty(), "{text}");
        }
    }
}
