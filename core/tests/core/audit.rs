use fixpick_core::audit::{CodeFile, Level, Likeness, find_duplicates, review};

use crate::support::*;

const ORIGINAL: &str = "package shop;\nclass A {\n int total(int[] prices, int rate) {\n  int sum = 0;\n  for (int i = 0; i < prices.length; i++) {\n   if (prices[i] > 0) { sum += prices[i] * rate / 100; }\n  }\n  if (sum > LIMIT) { throw new IllegalStateException(\"too much\"); }\n  return sum;\n }\n}";
const UNRELATED: &str = "package bank;\nclass B {\n String name(Map<String, String> all, String key) {\n  String found = all.get(key);\n  while (found == null && key.contains(\".\")) {\n   key = key.substring(1);\n   found = all.get(key);\n  }\n  return found == null ? key : found.trim();\n }\n}";

fn file(owner: &str, text: &str) -> CodeFile {
    CodeFile { owner: owner.into(), name: "A.java".into(), text: text.into(), lines: Vec::new() }
}

fn method_likeness(text: &str) -> Option<Likeness> {
    let overlap = find_duplicates(&[file("planted", text)], Some(&[file("corpus", ORIGINAL)]), &mut |_| {});
    overlap.duplicates.iter().find(|found| found.level == Level::Method).map(|found| found.likeness)
}

#[test]
fn planted_copies_are_found_and_unrelated_methods_pass() {
    let renamed = ORIGINAL.replace("prices", "costs").replace("sum", "all").replace("total", "add");
    assert_eq!(
        method_likeness(
            &ORIGINAL.replace(' ', "\n\t ").replace("too\n\t much", "too much").replace(';', "; /* done */")
        ),
        Some(Likeness::Exact)
    );
    assert_eq!(method_likeness(&renamed), Some(Likeness::Renamed));
    assert_eq!(method_likeness(&renamed.replace("return all;", "log(all); return all;")), Some(Likeness::Near));
    assert_eq!(method_likeness(UNRELATED), None);
}

#[test]
fn within_one_set_the_later_bug_overlaps_and_a_shared_project_warns() {
    let files = [file("a_1", ORIGINAL), file("b_1", UNRELATED), file("a_2", ORIGINAL)];
    assert_eq!(Vec::from_iter(find_duplicates(&files, None, &mut |_| {}).overlapping_bugs), ["a_2"]);
    let warnings = |against: &[CodeFile]| find_duplicates(&files[..1], Some(against), &mut |_| {}).warnings();
    assert!(warnings(&files[2..])[0].contains("package shop") && warnings(&files[1..2]).is_empty());
}

#[test]
fn a_review_finds_repeated_bugs_and_doubtful_training() {
    let review = review(&published("pepr"));
    assert_eq!(Vec::from_iter(review.repeated_bugs()), ["Closure_63", "Closure_93"]);
    assert_eq!(review.later_training, ["CodeBERT", "Recoder", "RewardRepair", "SequenceR"]);
    assert_eq!((review.studies[0].correct, review.studies[0].settings.localization.as_str()), (122, "perfect-line"));
}
