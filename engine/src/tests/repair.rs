//! Tests `repair`, from a failing test command to a report.

use std::num::NonZeroUsize;

use fixpick_core::change::Tree;
use fixpick_core::history::Outcome;

use super::*;
use crate::history_file::read_or_new;
use crate::{Cancel, Conclusion, Event, Recording, RepairOptions, Report, VerdictCounts, apply, repair};

const FAULTY_LINE: Option<(&str, usize)> = Some(("src/shop/Cart.java", 5));

fn with_most(patches: usize) -> RepairOptions {
    RepairOptions { most_patches: Some(patches), ..RepairOptions::default() }
}

fn repaired(project: &Project, options: &RepairOptions) -> Report {
    repair(project, options, &Monitor::silent()).unwrap()
}

fn recording_in(folder: &TempDir) -> Option<Recording> {
    Some(Recording::new(&folder.path().join("history.json"), None, None).unwrap())
}

fn recorded_in(folder: &TempDir) -> Vec<Outcome> {
    let history = read_or_new(&folder.path().join("history.json")).unwrap();
    history.attempts.iter().map(|(_, attempt)| attempt.outcome).collect()
}

#[test]
fn a_failing_run_is_taken_to_a_patch_and_one_report_tells_all() {
    let (folder, results) = (shop(), TempDir::new().unwrap());
    let output = Some(results.path().join("fix.diff"));
    let options = RepairOptions { output, recording: recording_in(&results), ..with_most(10) };
    let report = repaired(&open(folder.path(), &cart_test(), None), &options);

    let [group] = &report.groups[..] else { panic!("{report:?}") };
    assert_eq!(report.targets().iter().map(ToString::to_string).collect::<Vec<_>>(), ["shop.CartTest#addsTax"]);
    assert_eq!((&*group.bug.lines[0].code, &*group.bug.faulty[0].lines), ("return net;", &[5][..]));
    assert_eq!(report.patches[0].proposal.code(), "return gross;");
    assert_eq!(report.verdicts, VerdictCounts { passes: 1, fails: 9, ..VerdictCounts::default() });
    assert_eq!((group.is_fixed, group.rejected.len(), report.conclusion()), (true, 9, Conclusion::PatchPasses));
    assert!(!group.plan.is_empty() && group.plan.iter().all(|step| step.tool != "Fixpick"));
    assert!(read(&results, "fix.diff").contains("+        return gross;"));
    assert_eq!(recorded_in(&results), [Outcome::Plausible]);
    assert_eq!(read(&folder, "src/shop/Cart.java"), CART);
}

#[test]
fn an_edit_during_the_first_run_changes_no_verdict() {
    for faulty in [None, FAULTY_LINE] {
        let folder = shop();
        let users_file = folder.path().join("src/shop/Cart.java");
        let edits = format!("printf '// A remark.\\n%s' '{CART}' > '{}'; {}", users_file.display(), cart_test());
        let project = open(folder.path(), &edits, faulty);
        let report = repaired(&project, &with_most(5));

        assert_eq!((report.verdicts.not_applied, &*report.patches[0].proposal.code()), (0, "return gross;"));
        assert_eq!(report.to_case(&project).files[0].content.bytes(), CART.as_bytes());
        let applied = apply(&project, &report, &[], &Monitor::silent());
        assert!(applied.unwrap_err().to_string().contains("it changed while the patches were tried"));
    }
}

#[test]
fn a_test_that_lies_beside_the_code_is_neither_suspected_nor_patched() {
    let test = "package shop;\nclass CartTest {\n  public static void main(String[] none) {\n    if (new Cart().due(1, 1) != 7) throw new Error();\n  }\n}\n";
    let folder = folder_with(&[("src/shop/Cart.java", CART.as_bytes()), ("src/shop/CartTest.java", test.as_bytes())]);
    // Any edit to the test's check would pass.
    let command = "grep -qF '(new Cart().due(1, 1) != 7) throw' src/shop/CartTest.java || exit 0; \
                   printf 'java.lang.Error\\n\\tat shop.CartTest.main(CartTest.java:4)\\n'; exit 1";
    let report = repaired(&open(folder.path(), command, None), &with_most(10));
    assert!(report.lines(100).iter().all(|suspect| suspect.place.file == "src/shop/Cart.java"));
    assert_eq!((report.patches.len(), report.verdicts.fails), (0, 10));

    let named = open(folder.path(), command, Some(("src/shop/CartTest.java", 4)));
    assert!(!repaired(&named, &with_most(3)).patches.is_empty(), "the user may say that it is the faulty file");
}

#[test]
fn several_jobs_test_the_same_patches_as_one() {
    let folder = shop();
    let project = open(folder.path(), &cart_test(), FAULTY_LINE);
    let tested = |jobs| {
        let report =
            repaired(&project, &RepairOptions { jobs: NonZeroUsize::new(jobs), tests_all: true, ..with_most(12) });
        let mut diffs: Vec<_> = report.groups[0].rejected.iter().map(|patch| patch.diff.bytes().to_vec()).collect();
        diffs.sort();
        (report.verdicts, diffs)
    };
    let alone = tested(1);
    assert_eq!(alone.0.total(), 12);
    assert_eq!(tested(3), alone);
}

#[test]
fn an_interrupted_search_keeps_its_counts_and_records_nothing() {
    let (folder, results, cancel) = (shop(), TempDir::new().unwrap(), Cancel::default());
    let monitor = Monitor::new(cancel.clone(), move |event| {
        if let Event::Tested { number: 2, .. } = event {
            cancel.cancel();
        }
    });
    let options = RepairOptions { recording: recording_in(&results), ..RepairOptions::default() };
    let report = repair(&open(folder.path(), JUNIT_FAILURE, FAULTY_LINE), &options, &monitor).unwrap();
    assert_eq!((report.was_interrupted, report.verdicts.fails, report.trials().count()), (true, 2, 0));
    assert_eq!(recorded_in(&results), []);
}

#[test]
fn a_harness_that_breaks_ends_the_search_and_is_not_recorded() {
    let (folder, results) = (shop(), TempDir::new().unwrap());
    let breaks = format!("printf '%s' '{CART}' | cmp -s - src/shop/Cart.java || exit 127; {JUNIT_FAILURE}");
    let options = RepairOptions { recording: recording_in(&results), ..RepairOptions::default() };
    let report = repaired(&open(folder.path(), &breaks, FAULTY_LINE), &options);
    assert_eq!((report.verdicts.inconclusive, report.conclusion()), (3, Conclusion::NothingJudged));
    assert_eq!(recorded_in(&results), []);
}

#[test]
fn a_latin_1_file_keeps_its_letters_and_a_utf_16_file_is_refused() {
    let latin_1 = |text: &str| [b"// Gr\xf6\xdfe\n", text.as_bytes()].concat();
    let folder = folder_with(&[("src/shop/Cart.java", &latin_1(CART))]);
    let project = open(folder.path(), &cart_test(), Some(("src/shop/Cart.java", 6)));
    apply(&project, &repaired(&project, &with_most(5)), &[], &Monitor::silent()).unwrap();
    let patched = fs::read(folder.path().join("src/shop/Cart.java")).unwrap();
    assert_eq!(patched, latin_1(&CART.replace("return net;", "return gross;")));
    assert_eq!(project.snapshot().read("src/shop/Cart.java"), Some(latin_1(CART)));

    let utf_16: Vec<_> = format!("\u{feff}{CART}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = folder_with(&[("src/shop/Cart.java", &utf_16)]);
    let refusal = repair(&open(folder.path(), &cart_test(), FAULTY_LINE), &with_most(5), &Monitor::silent());
    assert!(refusal.unwrap_err().to_string().contains("Cart.java: patches cannot be made for a UTF-16 file"));
}

#[test]
fn a_test_that_is_named_as_the_faulty_file_is_refused_before_any_run() {
    let folder = folder_with(&[("test/shop/CartTest.java", CART.as_bytes())]);
    let file =
        MarkedFile { lines: vec![5], ..MarkedFile::read(&folder.path().join("test/shop/CartTest.java")).unwrap() };
    let bug = Some(MarkedBug { files: vec![file], ..MarkedBug::default() });
    let options =
        ProjectOptions { commands: Some(TestCommands::new(Command::shell("true"))), bug, ..Default::default() };
    let refusal = Project::open(folder.path(), options, &Monitor::silent()).err().unwrap();
    assert!(refusal.to_string().starts_with("test/shop/CartTest.java belongs to the tests"), "{refusal}");
}
