//! Nothing that is recorded or imported is misfiled, or changed without a word.

use fixpick_core::InputFile;
use fixpick_core::features::Bug;
use fixpick_core::history::{Attempt, History, Import, ImportContext, Outcome};

use crate::support::*;

const INVOICE: &str =
    "package shop;\nclass Invoice {\nint due(int net) {\nif (net > 0) {\nreturn net;\n}\nreturn net;\n}\n}";

fn bug_at(text: &str, line: usize, error: &str) -> Bug {
    Bug { errors: error.split_whitespace().map(String::from).collect(), ..try_analysis(text, &[line]).unwrap().bug }
}

fn filed(history: &History) -> Vec<String> {
    let errors = |id: &String| history.bugs.get(id).unwrap().features.as_ref().unwrap().errors.join(" ");
    let mut rows: Vec<_> = history
        .attempts
        .iter()
        .map(|(key, run)| format!("{} {} {}", key.tool, run.outcome, errors(&key.bug)))
        .collect();
    rows.sort();
    rows
}

#[test]
fn each_outcome_stays_under_the_error_that_it_was_recorded_with() {
    let mut history = History::default();
    let runs = [
        ("A", Outcome::Plausible, "First"),
        ("B", Outcome::Failed, "Second"),
        ("A", Outcome::Correct, ""),
        ("C", Outcome::Failed, "First"),
    ];
    for ((tool, outcome, error), now) in runs.into_iter().zip(1..) {
        history.record(&bug_at(INVOICE, 5, error), None, tool, outcome.into(), now).unwrap();
    }
    assert_eq!(filed(&history), ["A correct First", "B failed Second", "C failed First"]);
    history.record(&bug_at(INVOICE, 5, "Second"), None, "C", Outcome::Overfit.into(), 9).unwrap();
    assert_eq!(filed(&history), ["A correct First", "B failed Second", "C overfit Second"]);
}

#[test]
fn equal_text_in_two_places_is_two_bugs_even_after_a_merge() {
    let places = [
        bug_at(INVOICE, 5, ""),
        bug_at(INVOICE, 7, ""),
        bug_at(&INVOICE.replace("Invoice", "Quote"), 5, ""),
        bug_at(&INVOICE.replace("shop", "bank"), 5, ""),
    ];
    let mut merged = History::default();
    for (bug, seconds) in places.iter().zip(0..) {
        assert_eq!((&bug.fingerprint, merged.own_attempt(bug, "A")), (&places[0].fingerprint, None));
        let mut alone = History::default();
        alone
            .record(bug, None, "A", Attempt { seconds: Some(seconds.into()), ..Outcome::Failed.into() }.into(), 1)
            .unwrap();
        merged.merge(alone);
    }
    let moved = bug_at(&INVOICE.replace("class Invoice {", "// Moved.\nclass Invoice {\nint other;"), 9, "");
    assert_eq!(merged.own_attempt(&moved, "A").unwrap().seconds, Some(1.0));
    assert_eq!(evidence(&[&merged]).runs_on(&moved).count(), 1);
}

#[test]
fn a_record_without_a_place_is_still_found_and_judged() {
    let bug = bug_at(INVOICE, 5, "");
    let mut coarse = bug.clone();
    coarse.measures.retain(|name, _| !name.starts_with("place"));
    let mut history = History::default();
    history.record(&coarse, None, "A", Attempt { seconds: Some(7.0), ..Outcome::Plausible.into() }.into(), 1).unwrap();
    assert_eq!(history.attempts.iter().next().unwrap().0.bug, bug.fingerprint);
    assert_eq!(evidence(&[&history]).runs_on(&bug).count(), 1);
    history.record(&bug, None, "A", Outcome::Correct.into(), 2).unwrap();
    assert_eq!(
        (filed(&history), history.own_attempt(&bug, "A").unwrap().seconds),
        (vec!["A correct ".into()], Some(7.0))
    );
}

#[test]
fn a_corrected_time_or_cost_is_taken_and_counted() {
    let mut history = import("a.csv", "bug,tool,outcome,seconds,usd\na_1,X,failed,900,2").unwrap().history;
    for (table, corrected) in
        [("seconds\na_1,X,failed,90", 1), ("seconds\na_1,X,failed,90", 0), ("usd\na_1,X,failed,", 0)]
    {
        let import = import_into(&history, &[("b.csv", &format!("bug,tool,outcome,{table}"))]).unwrap();
        let preview = import.preview(&history, false);
        assert_eq!((preview.corrected, preview.duplicates), (corrected, 1 - corrected));
        history.merge(import.history);
        let attempt = history.attempts.iter().next().unwrap().1;
        assert_eq!((attempt.seconds, attempt.usd), (Some(90.0), Some(2.0)));
    }
}

#[test]
fn a_preview_names_what_it_replaces_and_ignores() {
    let with_pattern = |kind: &str, now| {
        let mut history = History::default();
        let pattern = fixpick_core::history::CustomPattern { kinds: vec![kind.into()], ..Default::default() };
        history.describe_pattern("Guard", pattern, now).unwrap();
        history.describe_tool("Mine", Default::default(), now).unwrap();
        history
    };
    let (older, newer) = (with_pattern("Return", 1), with_pattern("If", 2));
    let preview = |ours: &History, theirs: &History| import("a.json", &theirs.to_json()).unwrap().preview(ours, false);
    assert_eq!(preview(&older, &newer).notes, ["The files replace your pattern Guard."]);
    assert!(preview(&newer, &older).keeps_ours);
    assert!(preview(&History::default(), &older).to_string().ends_with("1 tool description, 1 pattern."));

    let table = import("a.csv", "bug,tool,outcome,Cost ($),Who ran it\nChart_1,selfapr,failed,0.5,me").unwrap();
    let (key, attempt) = table.history.attempts.iter().next().unwrap();
    assert_eq!((&key.tool[..], attempt.usd, table.notes.len()), ("SelfAPR", Some(0.5), 1));
    assert!(table.notes[0].contains("\"Who ran it\" is ignored"));
    assert_refused(import("a.json", r#"[{"bug": "a"}]"#), &["is a list", "CSV"]);
}

#[test]
fn a_studys_name_holds_for_json_but_not_over_another_study() {
    let table = "bug,tool,outcome,origin\na_1,tbar,failed,own\na_1,TBar,failed,other";
    let json = import("a.csv", table).unwrap().history.to_json().replace("TBar", "tbar");
    let context = ImportContext { current: &History::default(), origin: Some("mine"), find_source: &|_| None, now: 1 };
    let import = Import::read(&[InputFile { name: "a.json".into(), bytes: json.into() }], &context).unwrap();
    let keys: Vec<_> = import.history.attempts.iter().map(|(key, _)| format!("{} {}", key.origin, key.tool)).collect();
    assert_eq!(keys, ["mine TBar", "other TBar"]);
    assert!(import.notes[0].contains("the study other"));
}

#[test]
fn no_machine_verdict_replaces_a_judgement_by_a_rerun_or_an_import() {
    let bug = bug_at(INVOICE, 5, "");
    let with = |outcome: Outcome, now| {
        let mut history = History::default();
        history.record(&bug, None, "A", outcome.into(), now).unwrap();
        history
    };
    for (judged, found) in [
        (Outcome::Correct, Outcome::Plausible),
        (Outcome::Overfit, Outcome::Plausible),
        (Outcome::Correct, Outcome::Failed),
    ] {
        let mut rerun = with(judged, 1);
        assert_eq!(rerun.record_run(&bug, None, "A", found.into(), 2).unwrap(), judged);
        let mut imported = with(judged, 1);
        imported.merge(import_into(&imported, &[("job.json", &with(found, 2).to_json())]).unwrap().history);
        assert_eq!([&rerun.attempts, &imported.attempts], [&with(judged, 1).attempts; 2]);
    }
    let mut unjudged = with(Outcome::Plausible, 2);
    unjudged.merge_keeping_judgements(with(Outcome::Overfit, 1));
    assert_eq!(filed(&unjudged), ["A overfit "]);
    for (judgement, expected) in [(Outcome::Correct, "A correct "), (Outcome::Overfit, "A overfit ")] {
        let mut failed_later = with(Outcome::Failed, 9);
        failed_later.merge_keeping_judgements(with(judgement, 1));
        assert_eq!(filed(&failed_later), [expected]);
    }
    assert_eq!(
        with(Outcome::Failed, 1).record_run(&bug, None, "A", Outcome::Plausible.into(), 2).unwrap(),
        Outcome::Plausible
    );
}
