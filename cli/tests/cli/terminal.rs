//! What tests print cannot steer the user's terminal.

use crate::support::shop::*;
use crate::support::*;

#[test]
fn control_characters_in_a_tests_name_message_or_output_are_shown_escaped() {
    let folder = fake_shop();
    let failure = "There was 1 failure:\n1) due[\u{1b}]0;title\u{7}](shop.InvoiceTest)\njava.lang.AssertionError: \u{1b}]0;title\u{7}\n\
        \tat shop.Invoice.total(Invoice.java:16)\n\nTests run: 1,  Failures: 1\n";
    folder.write("shop/failure.txt", failure);
    let commands = [
        repair("--top 1", "cat failure.txt; exit 1"),
        repair(&format!("{BUG} --top 1"), r"printf 'boom \033]0;title\007\n'; exit 1"),
        format!("prompt {BUG} --failure shop/failure.txt"),
    ];
    for command in commands {
        let Output { stdout, stderr, .. } = folder.start(&command).wait();
        assert_contains(&format!("{stdout}{stderr}"), r"\u001b]0;title\u0007");
        assert_lacks(&format!("{stdout}{stderr}"), "\u{1b}");
    }
}
