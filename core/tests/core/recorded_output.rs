//! What real runners printed for one project's red tests gives each failure once, under its class, with its real error.

use fixpick_core::failure::{self, Failure, Reading, is_assertion, parse, simple_name, split_test_name};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

const KINDS: [&str; 5] = ["junit4", "junit5", "testng", "spock", "kotlin"];

/// Each failure of a kind of tests, as its class, its error, and the line of Cart.java that threw.
fn truth(kind: &str) -> Vec<&'static str> {
    let by_zero = "CartTest ArithmeticException 10";
    let (null, assertion) = ("CartTest NullPointerException 14", "CartTest assertion -");
    let (loads, full) = ("CartTest IllegalStateException 25", "CartTest Cart$Full 18");
    let set_up = "SetUpTest NullPointerException 14";
    match kind {
        "junit4" => {
            [&[assertion; 4][..], &[by_zero, null, loads, full, set_up, "AverageTest ArithmeticException 10"]].concat()
        }
        "junit5" => {
            let nested = "CartTest$WhenEmpty ArithmeticException 10";
            [&[by_zero; 3][..], &[null; 3], &[assertion, loads, full, set_up, nested]].concat()
        }
        "testng" => vec![by_zero, by_zero, null, assertion, set_up],
        "spock" => vec![
            "CartSpec assertion -",
            "CartSpec IllegalStateException 25",
            "CartSpec NullPointerException 14",
            "CartSpec ArithmeticException 10",
        ],
        _ => vec![by_zero, assertion],
    }
}

fn described(failure: &Failure) -> String {
    let class = simple_name(split_test_name(failure.test.as_deref().unwrap()).0);
    let error = if is_assertion(&failure.error) { "assertion" } else { simple_name(&failure.error) };
    let thrown_at = failure.frames.iter().find(|frame| frame.file == "Cart.java");
    format!("{class} {error} {}", thrown_at.map_or("-".into(), |frame| frame.line.to_string()))
}

fn sorted(descriptions: impl IntoIterator<Item = impl AsRef<str>>, with_lines: bool) -> Vec<String> {
    let shown = |text: &str| if with_lines { text.to_string() } else { text.rsplit_once(' ').unwrap().0.to_string() };
    let mut descriptions: Vec<_> = descriptions.into_iter().map(|text| shown(text.as_ref())).collect();
    descriptions.sort();
    descriptions
}

fn files(kind: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let folder = format!("{}/tests/fixtures/recorded/{kind}", env!("CARGO_MANIFEST_DIR"));
    let names = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| is_wanted(name)).collect();
    names.sort();
    names.into_iter().map(|name| (name.clone(), fixture(&format!("recorded/{kind}/{name}")))).collect()
}

fn consoles(kind: &str) -> Vec<(String, String)> {
    files(kind, |name| name.ends_with(".txt") && !name.starts_with("rerun") && !name.starts_with("crash"))
}

fn reports(kind: &str, runner: &str) -> Vec<(String, String)> {
    files(kind, |name| name.ends_with(".xml") && name.starts_with(runner))
}

/// The truth, less what this runner does not print.
fn printed_by(kind: &str, file: &str) -> Vec<&'static str> {
    let mut failures = truth(kind);
    let mut replace = |old: &str, new: Option<&'static str>| {
        failures.remove(failures.iter().position(|failure| failure.starts_with(old)).unwrap());
        failures.extend(new);
    };
    match (kind, file) {
        ("junit4", "gradle.txt") => replace("CartTest Arithmetic", Some("CartTest assertion -")),
        ("junit5", "gradle.txt") => replace("CartTest NullPointer", Some("CartTest assertion -")),
        ("junit5", "gradle-full.txt") => replace("CartTest NullPointer", Some("CartTest NullPointerException -")),
        ("junit5", "ant-plain.txt") => replace("SetUpTest", None),
        // It gives all runs of a data provider one name, and counts them as one test.
        ("testng", "surefire-2.txt") => replace("CartTest Arithmetic", None),
        _ => {}
    }
    failures
}

#[test]
fn each_console_gives_each_failure_once() {
    for kind in KINDS {
        for (name, text) in consoles(kind) {
            let has_lines = !["surefire-2.txt", "gradle.txt"].contains(&name.as_str());
            let failures = parse(&text).unwrap_or_else(|error| panic!("{kind}/{name}: {error}"));
            let read = sorted(failures.iter().map(described), has_lines);
            assert_eq!(read, sorted(printed_by(kind, &name), has_lines), "{kind}/{name}");
            assert_eq!(failure::about_trimmed_traces(&failures).is_none(), has_lines, "{kind}/{name}");
        }
    }
}

#[test]
fn each_folder_of_reports_gives_each_failure_once() {
    for (kind, runner) in KINDS
        .iter()
        .flat_map(|kind| ["surefire-2", "surefire-3", "gradle"].map(|runner| (*kind, runner)))
        .chain([("junit4", "ant")])
    {
        let has_lines = runner != "surefire-2";
        let failures = Reading::of_files(reports(kind, runner)).unwrap().failures;
        assert_eq!(
            sorted(failures.iter().map(described), has_lines),
            sorted(truth(kind), has_lines),
            "{kind}/{runner}"
        );
        let (joined, _) = failure::joined_outputs(reports(kind, runner)).unwrap();
        assert_eq!(parse(&joined).unwrap(), failures, "{kind}/{runner}");
    }
}

#[test]
fn a_trimmed_console_beside_full_reports_adds_nothing_and_displaces_nothing() {
    for kind in KINDS {
        for console in ["gradle.txt", "surefire-2.txt"] {
            let mut both = [files(kind, |name| name == console), reports(kind, "gradle")].concat();
            for _ in 0..2 {
                let failures = Reading::of_files(both.clone()).unwrap().failures;
                assert_eq!(sorted(failures.iter().map(described), true), sorted(truth(kind), true), "{kind}/{console}");
                both.reverse();
            }
        }
    }
}

#[test]
fn a_summary_alone_gives_the_errors_in_any_locale() {
    for (kind, version) in KINDS.iter().flat_map(|kind| [2, 3].map(|version| (*kind, version))) {
        let whole = fixture(&format!("recorded/{kind}/surefire-{version}.txt"));
        let summary = &whole[whole.find("Results:").unwrap()..];
        assert_eq!(parse(summary).unwrap().len(), parse(&whole).unwrap().len(), "{kind} {version}");
        for arrow in ["?", "\u{fffd}", "Â»", "┬╗"] {
            let errors = |text: &str| failure::error_classes(&parse(text).unwrap());
            assert_eq!(errors(&summary.replace('»', arrow)), errors(summary), "{kind} {version} {arrow}");
        }
    }
    let whole = fixture("recorded/junit5/surefire-3.txt");
    let errors = failure::error_classes(&parse(&whole[whole.find("Results:").unwrap()..]).unwrap());
    assert_eq!(errors.iter().filter(|error| *error == "java.lang.ArithmeticException").count(), 4);
}

#[test]
fn levels_as_github_actions_shows_them_change_nothing() {
    for (kind, version) in KINDS.iter().flat_map(|kind| [2, 3].map(|version| (*kind, version))) {
        let whole = fixture(&format!("recorded/{kind}/surefire-{version}.txt"));
        for text in [&whole, &whole[whole.find("Results:").unwrap()..]] {
            let shown = text.replace("[ERROR] ", "Error:  ").replace("[WARNING] ", "Warning:  ");
            assert_eq!(parse(&shown).unwrap(), parse(text).unwrap(), "{kind} {version}");
        }
    }
}

#[test]
fn a_log_whose_start_is_cut_off_is_completed_from_its_summary() {
    let whole = fixture("recorded/junit5/surefire-3.txt");
    let failures = parse(&whole[whole.find("[ERROR] shop.CartTest.averages(int, int)[3]").unwrap()..]).unwrap();
    assert_eq!(failures.len(), truth("junit5").len());
    assert_eq!(described(&failures[0]), "CartTest ArithmeticException 10");
}

#[test]
fn a_test_that_is_rerun_counts_once_and_not_at_all_if_it_then_passes() {
    let tests =
        |path: &str| parse(&fixture(path)).unwrap().into_iter().filter_map(|failure| failure.test).collect::<Vec<_>>();
    assert_eq!(tests("recorded/junit4/rerun-surefire-2.txt"), ["shop.Rerun.always"]);
    assert_eq!(tests("recorded/junit4/rerun-surefire-3.txt"), ["shop.Rerun.always"]);
    assert_eq!(tests("recorded/junit5/rerun-surefire-3.txt"), ["shop.Rerun.always", "shop.Rerun.averages(int)[2]"]);
    // Surefire 2 does not rerun JUnit 5's tests.
    let all = ["shop.Rerun.always", "shop.Rerun.averages{int}[1]", "shop.Rerun.averages{int}[2]"];
    assert_eq!(tests("recorded/junit5/rerun-surefire-2.txt"), all);
}

#[test]
fn a_crash_is_said_and_gives_no_error_class() {
    for version in [2, 3] {
        let reading = Reading::of(&fixture(&format!("recorded/junit5/crash-surefire-{version}.txt"))).unwrap();
        assert_eq!(
            reading.failures.iter().map(|failure| failure.test.as_deref()).collect::<Vec<_>>(),
            [Some("shop.Crash")]
        );
        assert!(failure::error_classes(&reading.failures).is_empty());
        assert!(reading.warnings[0].contains("ended early (in shop.Crash)"), "{:?}", reading.warnings);
    }
    assert_refused(parse(&fixture("recorded/junit5/crash-gradle.txt")), &["JVM ended", "exit value 3"]);
}

/// `#` stands for a digit.
const PREFIXES: [&str; 15] = [
    "build\t01-Jan-2026 10:22:3#\t",
    "[10:22:3#] :\t [Step 1/2] ",
    "2026-01-0#T10:2#:33.123456#Z ",
    "build\tRun the tests\t2026-01-01T10:22:3#.1234567Z ",
    "[2026-01-01T10:22:3#.123Z] ",
    "10:22:3#  ",
    "[10:22:3#]W:\t [Step 1/2] ",
    "2026-01-01T10:22:3#.123456Z 01O ",
    "2026-01-01T10:22:3#.123+0100 [DEBUG] [TestEventLogger] ",
    "tests-1  | ",
    "shop_tests_1 | 2026-01-01 10:22:3#,123 ",
    "\u{23}1 2.3# ",
    "[pod/tests-x7/maven] ",
    "> ",
    "Jan  1 10:22:3# builder mvn[81#]: ",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn line_prefixes_line_ends_and_decimal_commas_change_nothing(
        (name, text) in prop::sample::select(KINDS.map(consoles).concat()),
        prefix in prop::sample::select(&PREFIXES[..]),
        end in prop::sample::select(&["\n", "\r\n"][..]),
    ) {
        // A prefix of no known form is learned from the frames, and this output has none.
        prop_assume!(name != "gradle.txt" || !prefix.starts_with("Jan"));
        let with_prefix = |(line, number): (&str, usize)| {
            let (first, rest) = prefix.split_at(1);
            format!("{first}{}{}{end}", rest.replace('#', &(number % 10).to_string()), line.replace("elapsed: 0.", "elapsed: 0,"))
        };
        let changed: String = text.lines().zip(0..).map(with_prefix).collect();
        let outline = |text: &str| parse(text).unwrap().into_iter().map(|failure| (failure.test, failure.error, failure.frames)).collect::<Vec<_>>();
        prop_assert!(outline(&changed) == outline(&text), "{} after {:?}", name, prefix);
    }

    #[test]
    fn bringing_outputs_twice_changes_nothing(outputs in prop::sample::subsequence(consoles("junit5"), 1..4)) {
        let once = Reading::of_files(outputs.clone()).unwrap().failures;
        let twice = Reading::of_files([outputs.clone(), outputs].concat()).unwrap().failures;
        prop_assert_eq!(once.iter().map(described).collect::<Vec<_>>(), twice.iter().map(described).collect::<Vec<_>>());
    }
}
