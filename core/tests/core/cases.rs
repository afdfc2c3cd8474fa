//! Case files, and what the page's desk does with one.

use fixpick_core::case::{CaseFile, CaseSource, Content, FailedTest, LineTests, Reach, TreeRow, file_tree};
use fixpick_core::failure;
use fixpick_core::history::Outcome;
use fixpick_core::java::SourceFile;
use fixpick_core::locate::{Inputs, Signals, locate};
use fixpick_core::session::{Sources, Storage};
use fixpick_core::text::{decode, gzip};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::browser::*;
use crate::support::*;

/// Frozen. `fixpick repair --all --case` wrote it for a Maven project with two unrelated bugs.
fn frozen() -> String {
    fixture("formats/case-1.json")
}

fn case() -> CaseFile {
    CaseFile::from_file("case.json", frozen().as_bytes()).unwrap()
}

fn opened(browser: &Browser) -> Tab {
    let (mut tab, case) = (browser.tab(), case());
    tab.session.open_case(&case, &Sources::of_case(&case)).unwrap();
    tab
}

fn outcomes(tab: &Tab) -> Vec<Outcome> {
    tab.session.history().attempts.iter().map(|(_, attempt)| attempt.outcome).collect()
}

#[test]
fn case_version_1_is_read_whole() {
    let written: Value = serde_json::from_slice(&case().to_file("case.json").unwrap()).unwrap();
    assert_eq!(written, serde_json::from_str::<Value>(&frozen()).unwrap());
}

#[test]
fn a_stored_bug_with_a_case_of_version_1() {
    let browser = Browser::new();
    browser.storage.set("fixpick.bug.1", &fixture("formats/stored-bug-1-case.json"));
    let stored = browser.tab().session.bug().case.clone().unwrap();
    assert_eq!((&*stored.findings, stored.judgement(0)), (&case().findings, Some(Outcome::Correct)));
}

#[test]
fn a_case_is_read_as_people_save_it() {
    let pretty = format!("{:#}", serde_json::from_str::<Value>(&frozen()).unwrap()).replace('\n', "\r\n");
    let utf16: Vec<_> = format!("\u{feff}{}", frozen()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [gzip(frozen().as_bytes()), format!("\u{feff}{}", frozen()).into_bytes(), utf16] {
        assert!(CaseFile::starts_like_one(&bytes[..1_000]));
        assert_eq!(CaseFile::from_file("renamed.txt", &bytes).unwrap(), case());
    }
    assert_eq!(CaseFile::from_file("case.json", pretty.as_bytes()).unwrap(), case());
    assert!(!CaseFile::starts_like_one(b"class A { String format = \"fixpick-case\"; }"));
}

#[test]
fn a_bad_case_is_refused_with_its_cause() {
    let changed = |place: &str, value: Value| {
        let mut json: Value = serde_json::from_str(&frozen()).unwrap();
        *json.pointer_mut(place).unwrap() = value;
        json.to_string()
    };
    let line = json!({ "file": "A.java", "line": 1, "score": 1, "code": "" });
    let cases = [
        (changed("/version", json!(2)), "newer Fixpick"),
        (changed("/findings/groups", json!([])), "no group"),
        (changed("/findings/groups/0/faulty/0/1", json!(99_999)), ":99999, which it does not hold"),
        (changed("/findings/groups/0/lines", json!(vec![line; 301])), "the limit is 300"),
        (changed("/coverage/sets", json!([])), "coverage is damaged"),
        (frozen()[..5_000].to_string(), "cut short"),
        (fixture("formats/history-1.json"), "Import it under History"),
        ("{\"patches\": []}".to_string(), "not a Fixpick case"),
        (" ".repeat(50_000_001), "50 MB"),
    ];
    for (json, cause) in cases {
        assert_refused(CaseFile::from_file("x.json", json.as_bytes()), &["x.json: ", cause]);
    }
}

#[test]
fn a_case_keeps_the_first_files_that_fit_and_only_their_lines() {
    let findings = case().findings;
    let first = findings.groups[0].faulty[0].0.clone();
    let paths: Vec<_> = [first.clone()].into_iter().chain((0..600).map(|file| format!("F{file}.java"))).collect();
    let made = CaseFile::new(findings, &paths, &|_| Some(vec![b'\n'; 200]));
    assert_eq!(made.files.len(), 500);
    assert!(made.findings.warnings.last().unwrap().contains("omits 101 files"));
    assert_eq!(
        made.findings.groups.iter().flat_map(|group| &group.lines).map(|line| &line.file).collect::<Vec<_>>(),
        [&first]
    );
    assert_eq!(CaseFile::from_file("x.gz", &made.to_file("x.gz").unwrap()).unwrap(), made);
}

#[test]
fn the_page_reads_the_same_failures_and_can_locate_again() {
    for group in &case().findings.groups {
        let read = failure::parse(&group.test_output()).unwrap();
        assert_eq!(read.iter().map(FailedTest::from).collect::<Vec<_>>(), group.failures);
        let source =
            |file: &CaseSource| SourceFile { name: file.path.clone(), text: decode(file.content.bytes()).into() };
        let (files, coverage) = (case().files.iter().map(source).collect::<Vec<_>>(), case().spectrum(group).unwrap());
        let inputs =
            Inputs { files: &files, coverage: Some(&coverage), failures: &[], report: "", formula: Default::default() };
        let lines = locate(&Signals::gather(&inputs, &mut |_| {}).unwrap(), &files, None, &[]).lines;
        assert_eq!(lines.into_iter().map(|line| (line.file, line.line)).collect::<Vec<_>>(), group.faulty);
    }
}

#[test]
fn judgements_decide_the_outcome_and_outlast_a_reload() {
    let browser = Browser::new();
    let mut tab = opened(&browser);
    assert_eq!(outcomes(&tab), []);
    let steps = [
        (0, Some(Outcome::Overfit), Outcome::Overfit),
        (1, Some(Outcome::Correct), Outcome::Correct),
        (0, None, Outcome::Correct),
        (1, None, Outcome::Plausible),
        (1, Some(Outcome::Overfit), Outcome::Overfit),
    ];
    for (patch, judgement, outcome) in steps {
        tab.session.judge(patch, judgement, None).unwrap();
        assert_eq!(outcomes(&tab), [outcome]);
    }
    let rejected = case().findings.groups[0].patches.len() - 1;
    assert_refused(tab.session.judge(rejected, Some(Outcome::Correct), None), &["only a patch that passes"]);
    tab.undo();
    let judgement = |tab: &Tab| tab.session.bug().case.as_ref().unwrap().judgement(1);
    assert_eq!((outcomes(&tab), judgement(&tab)), (vec![Outcome::Plausible], None));

    tab.session.judge(1, Some(Outcome::Correct), None).unwrap();
    browser.reload(&mut tab);
    let titles = tab.titles();
    tab.session.open_case(&case(), &Sources::of_case(&case())).unwrap();
    assert_eq!((judgement(&tab), tab.titles()), (Some(Outcome::Correct), titles));
}

#[test]
fn a_right_patch_files_the_bug_under_its_own_line() {
    let (mut tab, mut misled) = (Browser::new().tab(), case());
    let [right, located] = [0, 1].map(|index| misled.findings.groups[index].clone());
    let group = &mut misled.findings.groups[0];
    (group.faulty, group.features) = (located.faulty, located.features.clone());
    let sources = Sources::of_case(&misled);
    tab.session.open_case(&misled, &sources).unwrap();
    let filed = |tab: &Tab| {
        let (key, attempt) = tab.session.history().attempts.iter().next().unwrap();
        (key.bug.clone(), attempt.outcome, outcomes(tab).len())
    };
    tab.session.judge(0, Some(Outcome::Overfit), Some(&sources)).unwrap();
    assert_eq!(filed(&tab), (located.features.unwrap().record_id(), Outcome::Overfit, 1));

    tab.session.judge(2, Some(Outcome::Correct), Some(&sources)).unwrap();
    let (bug, outcome, count) = filed(&tab);
    assert!(bug.starts_with(&right.features.unwrap().fingerprint), "{bug}");
    assert_eq!((outcome, count), (Outcome::Correct, 1));
}

#[test]
fn a_wrong_patch_of_a_later_run_leaves_an_earlier_right_one() {
    let (mut tab, mut later) = (opened(&Browser::new()), case());
    tab.session.judge(0, Some(Outcome::Correct), None).unwrap();
    later.report = "Another run.".into();
    tab.session.open_case(&later, &Sources::of_case(&later)).unwrap();
    for judgement in [Some(Outcome::Overfit), None] {
        tab.session.judge(1, judgement, None).unwrap();
        assert_eq!(outcomes(&tab), [Outcome::Correct]);
    }
}

#[test]
fn each_group_has_its_own_lines_and_outcome_even_after_a_patch() {
    let (mut tab, case) = (opened(&Browser::new()), case());
    let (sources, groups) = (Sources::of_case(&case), &case.findings.groups);
    let diff = groups[0].patches[0].diff.bytes();
    let (file, _) = tab.session.change_bug("", |bug| bug.apply_diff(diff, Some(&sources))).unwrap().unwrap();
    let file = tab.session.bug().file(file).unwrap();
    assert_eq!(file.diff_to(&file.open.bytes()).unwrap(), diff);
    assert!(tab.session.change_bug("", |bug| bug.apply_diff(diff, Some(&sources))).is_err());
    tab.session.judge(0, Some(Outcome::Correct), None).unwrap();

    tab.session.change_bug("", |bug| bug.show_group(1, Some(&sources))).unwrap();
    let files = tab.session.bug().files.iter();
    let marks: Vec<_> =
        files.flat_map(|file| file.open.lines.iter().map(|&line| (file.open.name.clone(), line))).collect();
    assert_eq!(marks, groups[1].faulty);
    tab.session.judge(0, Some(Outcome::Overfit), None).unwrap();
    let recorded = |group: usize| {
        tab.session.history().own_attempt(groups[group].features.as_ref()?, "Fixpick").map(|own| own.outcome)
    };
    assert_eq!([recorded(0), recorded(1)], [Some(Outcome::Correct), Some(Outcome::Overfit)]);
}

#[test]
fn a_tree_joins_lone_folders_and_puts_suspicion_first() {
    fn written(rows: &[TreeRow]) -> String {
        let row = |row: &TreeRow| format!("{} {} [{}]", row.name, row.suspicion, written(&row.children));
        rows.iter().map(row).collect::<Vec<_>>().join(", ").replace(" []", "")
    }
    let lines = json!([["src/main/b/B.java", 2.0], ["src/main/A.java", 1.0], ["src/main/b/B.java", 1.0]]);
    let line = |line: &Value| {
        serde_json::from_value(json!({ "file": line[0], "line": 1, "score": line[1], "code": "" })).unwrap()
    };
    let lines: Vec<_> = lines.as_array().unwrap().iter().map(line).collect();
    let tree = file_tree(&["Top.java", "src/main/A.java", "src/main/b/C.java", "src/main/b/B.java"], &lines);
    assert_eq!(written(&tree), "src/main 1 [b 0.75 [B.java 0.75, C.java 0], A.java 0.25], Top.java 0");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_come_back(bytes in prop::collection::vec(prop_oneof![0..0x80_u8, any::<u8>()], 0..6)) {
        let read: Content = serde_json::from_value(json!(Content::from(bytes.clone()))).unwrap();
        prop_assert_eq!(read.bytes(), bytes);
    }

    #[test]
    fn each_line_gives_back_its_tests(lines in prop::collection::vec(prop::collection::btree_set(0..20_usize, 0..4), 1..12)) {
        let tests: Vec<_> = (0..20).map(|test| (format!("{test:02}"), test >= 3)).collect();
        let rows = lines.iter().zip(1..).map(|(tests, line)| ("A.java", line, tests.iter().copied().collect()));
        let coverage = LineTests::new(tests, rows);
        for ((tests, line), shown) in lines.iter().zip(1..).zip(coverage.lines_of("A.java")) {
            let ran_by = coverage.ran_by("A.java", line).unwrap();
            let reach = tests.first().map_or(Reach::NoTest, |first| if *first < 3 { Reach::FailingTest } else { Reach::OnlyPassingTests });
            prop_assert_eq!(shown, (line, reach));
            prop_assert_eq!([ran_by.failing, ran_by.passing].concat(), tests.iter().map(|test| format!("{test:02}")).collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_frame_names_the_end_of_its_path() {
    let place_of = fixpick_core::case::FailedTest::place_of;
    assert_eq!(place_of("a.b.Cart$Line.total(Cart.java:12)"), Some(("a/b/Cart.java".into(), 12)));
    assert_eq!(place_of("Cart.<init>(Cart.java:3)"), Some(("Cart.java".into(), 3)));
    assert_eq!(place_of("a.Cart.total(Unknown Source)"), None);
}

#[test]
fn a_line_that_a_patch_leaves_is_shown_once() {
    use fixpick_core::change::{LineRole, ShownChange};
    let shown = ShownChange::between("break;\ncase LTE:\n", "case LTE:\n");
    assert_eq!(shown.lines.iter().map(|line| line.role).collect::<Vec<_>>(), [LineRole::Removed, LineRole::Kept]);
}
