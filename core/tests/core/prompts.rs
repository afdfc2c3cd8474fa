//! A prompt holds what a fix needs, and keeps to its limit.

use fixpick_core::failure;
use fixpick_core::java::SourceFile;
use fixpick_core::model::{Question, tokens_in};

const TRACE: &str = "1) sums(shop.CartTest)\njava.lang.AssertionError: expected:<3> but was:<2>\n\tat org.junit.Assert.fail(Assert.java:89)\n\tat shop.CartTest.sums(CartTest.java:5)\n";
const TEST: &str = "package shop;\nclass CartTest {\n  @Test\n  void sums() {\n    assertEquals(3, cart.total());\n  }\n  Cart cart = filledWith(1, 2);\n  void other() { unrelated(); }\n}\n";

fn prompt(filler_lines: usize, most_tokens: usize) -> String {
    let filler = "    count(\"é\");\n".repeat(filler_lines);
    let cart = format!(
        "package shop;\nclass Cart {{\n  private Tax tax;\n  /** With tax. */\n  int total() {{\n{filler}    return net() - tax.on(2);\n{filler}  }}\n  int net() {{ return hidden; }}\n}}\n"
    );
    let tax =
        "package shop;\nclass Tax {\n  int on(int cents) { return 1; }\n  private int secret() { return 2; }\n}\n";
    let files = [
        ("src/main/java/shop/Cart.java", &cart[..]),
        ("src/main/java/shop/Tax.java", tax),
        ("src/test/java/shop/CartTest.java", TEST),
    ];
    let files = files.map(|(name, text)| SourceFile { name: name.into(), text: text.into() });
    let (lines, failures) = ([(0, 6 + filler_lines)], failure::parse(TRACE).unwrap());
    let mut question = Question::new(&files, &lines);
    (question.failures, question.report, question.most_tokens) = (&failures, "Totals are too low.", most_tokens);
    question.prompt().unwrap()
}

#[test]
fn it_has_the_method_the_test_the_failure_and_the_declarations_that_matter() {
    let prompt = prompt(0, 4_000);
    let wanted = [
        "  /** With tax. */\n  int total() {\n    return net() - tax.on(2);\n  }\n",
        "expected:<3> but was:<2>",
        "It fails at `assertEquals(3, cart.total());`",
        "private Tax tax;\nint net();\n// Tax\nint on(int cents);\n",
        "Cart cart = filledWith(1, 2);",
        "Totals are too low.",
    ];
    wanted.iter().for_each(|text| assert!(prompt.contains(text), "{text} in {prompt}"));
    ["hidden", "secret", "unrelated", "org.junit"]
        .iter()
        .for_each(|text| assert!(!prompt.contains(text), "{text} in {prompt}"));
}

#[test]
fn a_long_method_is_cut_around_the_line_and_the_limit_holds() {
    for most_tokens in [400, 555, 1_000, 4_000] {
        let prompt = prompt(3_000, most_tokens);
        assert!(tokens_in(&prompt) <= most_tokens, "{} of {most_tokens}", tokens_in(&prompt));
        assert!(
            prompt.contains("    return net() - tax.on(2);\n") && prompt.contains("only a part is shown"),
            "{prompt}"
        );
    }
}

#[test]
fn runs_of_one_parameterised_test_leave_room_for_other_tests() {
    let block = |test: &str| format!("--- a.CartTest::{test}\njava.lang.AssertionError: no\n");
    let output = ["sums[1]", "sums[2]", "sums[3]", "isEmpty"].map(block).concat();
    let text = fixpick_core::model::about_failures(&fixpick_core::failure::parse(&output).unwrap());
    assert!(text.contains("isEmpty fails") && !text.contains("sums[3]"), "{text}");
}
