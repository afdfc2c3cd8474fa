//! A change is cut into edits that can each be undone, and the smallest set that mends the tests is found.

use std::convert::Infallible;

use fixpick_core::cause::{Edits, looks_deliberate, minimal_set, without_renames};
use fixpick_core::change::Change;
use fixpick_core::failure::Failure;
use proptest::prelude::*;
use proptest::sample::select;

const CART: &str = "src/main/java/shop/Cart.java";

fn class(members: &str) -> String {
    format!("package shop;\nclass Cart {{\n{members}}}\n")
}

fn method(statements: &str) -> String {
    class(&format!("  int total(int count, int price) {{\n{statements}  }}\n"))
}

fn edits_between(old: &str, new: &str) -> Edits {
    let mut change = Change::default();
    change.set(CART, Some(old.into()), Some(new.into()));
    Edits::of(&change)
}

fn text_of(change: &Change) -> String {
    String::from_utf8(change.files().next().unwrap().1.new.clone().unwrap()).unwrap()
}

fn lines_of_each(edits: &Edits) -> Vec<Vec<usize>> {
    edits.all().map(|edit| edits.lines(edit)).collect()
}

#[test]
fn a_hunk_is_cut_into_statements_and_comments_or_spacing_are_no_edit() {
    let old = method("    int net = count * price;\n    int tax = net / 10;\n    return net + tax;\n");
    let new = method("    int net = count + price;\n    int tax = net / 5;\n    // All of it.\n    return  net+tax;\n");
    let edits = edits_between(&old, &new);
    assert_eq!(lines_of_each(&edits), [[4], [5]]);
    assert_eq!(text_of(&edits.undoing(&[1])), new.replace("/ 5", "/ 10"));
}

#[test]
fn in_a_resource_a_trailing_space_is_an_edit_and_a_line_end_is_not() {
    let mut change = Change::default();
    change.set("resources/a.properties", Some("a=1\nb=/\n".into()), Some("a=1\r\nb=/ \r\n".into()));
    let edits = Edits::of(&change);
    assert_eq!(lines_of_each(&edits), [[2]]);
    assert_eq!(text_of(&edits.undoing(&[0])), "a=1\r\nb=/\r\n");
}

#[test]
fn the_comment_above_an_added_or_removed_statement_stays_as_it_is() {
    let without = method("    a();\n\n    // Next.\n    c();\n");
    let with = without.replace("    c();", "    b();\n    c();");
    assert_eq!(text_of(&edits_between(&with, &without).undoing(&[0])), with);
    assert_eq!(text_of(&edits_between(&without, &with).undoing(&[0])), without);
}

#[test]
fn both_ends_of_a_lost_if_are_one_edit() {
    let old = method("    if (count > 0) {\n      log(count);\n    }\n    return count;\n");
    let new = method("    log(count);\n    return count;\n");
    let edits = edits_between(&old, &new);
    assert_eq!(lines_of_each(&edits), [[4]]);
    assert_eq!(text_of(&edits.undoing(&[0])), old);
}

#[test]
fn a_new_method_goes_only_with_its_caller_and_a_restored_call_needs_its_method() {
    let calling = |name: &str| {
        class(&format!("  int total() {{\n    return {name}();\n  }}\n  int gap;\n  int {name}() {{ return 1; }}\n"))
    };
    let edits = edits_between(&calling("net"), &calling("gross"));
    assert_eq!(lines_of_each(&edits), [[4], [7]]);
    assert_eq!([edits.with_needs(&[0]), edits.with_needs(&[1])], [[0, 1], [0, 1]]);

    let unrelated = edits_between(&class("  int a = 1;\n  int b = 2;\n"), &class("  int a = 3;\n  int b = 4;\n"));
    assert_eq!(unrelated.with_needs(&[0]), [0]);
}

#[test]
fn one_difference_within_a_statement_can_be_undone_alone_and_the_smallest_comes_first() {
    let new = method("    return count - price * lowestDiscount;\n");
    let edits = edits_between(&method("    return count + price * discount;\n"), &new);
    let undos: Vec<_> = edits.partial_undos(&[0]).iter().map(text_of).collect();
    assert_eq!(undos, [new.replace('-', "+"), new.replace("lowestDiscount", "discount")]);
}

#[test]
fn an_edit_within_a_renamed_class_is_still_one_line() {
    let old = method("    int net = count * price;\n    int tax = net / 10;\n    return net + tax;\n");
    let new = old.replace("Cart", "Basket").replace("/ 10", "/ 5");
    let mut change = Change::default();
    change.set(CART, Some(old.into()), None);
    change.set(&CART.replace("Cart", "Basket"), None, Some(new.clone().into()));
    let edits = Edits::of(&without_renames(&change));
    assert_eq!(lines_of_each(&edits), [[5]]);
    assert_eq!(text_of(&edits.undoing(&[0])), new.replace("/ 5", "/ 10"));
}

#[test]
fn an_edit_looks_deliberate_if_it_wrote_the_value_that_the_test_now_gets() {
    let failing = |message: &str| Failure { message: message.into(), ..Failure::default() };
    assert!(looks_deliberate("return \"Hi\";", "return \"Hello\";", &failing("expected:<Hi Al> but was:<Hello Al>")));
    assert!(looks_deliberate("LIMIT = 10;", "LIMIT = 20;", &failing("expected: <10> but was: <20>")));
    assert!(!looks_deliberate("i = 0;", "i = 1;", &failing("expected:<3> but was:<1>")));
    assert!(!looks_deliberate("a < b", "a <= b", &failing("expected:<3> but was:<4>")));
}

#[test]
fn an_edit_inside_a_text_block_is_undone_though_it_looks_like_a_comment() {
    let with =
        |address: &str| method(&format!("    String a = \"\"\"\n      http://{address}\n      \"\"\";\n    b();\n"));
    let edits = edits_between(&with("one"), &with("two"));
    assert_eq!(edits.all().len(), 1);
    assert_eq!(text_of(&edits.undoing(&[0])), with("one"));
}

fn bodies() -> impl Strategy<Value = String> {
    const LINES: &[&str] = &[
        "a();\n",
        "b(1);\r\n",
        "int c = 2;\n",
        "if (x) {\n",
        "} else {\n",
        "}\n",
        "\n",
        "// é\n",
        "d(\n",
        "3);\n",
        "/**\n * One.\n */\n",
        "/**\n * Two.\n */\n",
        "e();",
        "f(\"\"\"\n }\n \"\"\");\n",
    ];
    prop::collection::vec(select(LINES), 0..14).prop_map(|lines| lines.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn undoing_every_edit_gives_the_old_code(old in bodies(), new in bodies()) {
        let edits = edits_between(&old, &new);
        let all: Vec<_> = edits.all().collect();
        all.iter().for_each(|&edit| _ = (edits.hunk(edit), edits.partial_undos(&[edit])));
        let undoing = edits.undoing(&all);
        let undone = if undoing.is_empty() { new.clone() } else { text_of(&undoing) };
        let comments = ["// é", "/**\n * One.\n */", "/**\n * Two.\n */"];
        let bare = |text: &str| {
            let code = comments.iter().fold(text.replace('\r', ""), |text, comment| text.replace(comment, ""));
            code.split_whitespace().collect::<String>()
        };
        prop_assert_eq!(bare(&undone), bare(&old));
    }

    #[test]
    fn the_edits_that_are_needed_together_are_found(count in 1..60_usize, picks in prop::collection::btree_set(0..60_usize, 1..4)) {
        let needed: std::collections::BTreeSet<_> = picks.iter().map(|pick| pick % count).collect();
        let mut mends = |set: &[usize]| Ok::<_, Infallible>(needed.iter().all(|edit| set.contains(edit)));
        let found = minimal_set((0..count).collect(), &|set| set.to_vec(), &mut mends).unwrap();
        prop_assert_eq!(found, Vec::from_iter(needed));
    }
}

#[test]
fn one_edit_among_thirty_takes_at_most_ten_tries() {
    for culprit in 0..30 {
        let mut tries = 0;
        let mut mends = |set: &[usize]| {
            tries += 1;
            Ok::<_, Infallible>(set.contains(&culprit))
        };
        assert_eq!(minimal_set((0..30).collect(), &|set| set.to_vec(), &mut mends), Ok(vec![culprit]));
        assert!(tries <= 10, "{tries}");
    }
}

#[test]
fn edits_that_need_each_other_unknown_to_the_search_do_not_hide_a_single_cause() {
    let compiles = |set: &[usize]| [0, 8].contains(&set.iter().filter(|&&edit| edit != 4).count());
    let mut mends = |set: &[usize]| Ok::<_, Infallible>(compiles(set) && set.contains(&4));
    assert_eq!(minimal_set((0..9).collect(), &|set| set.to_vec(), &mut mends), Ok(vec![4]));
}
