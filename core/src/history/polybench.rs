//! Five coding agents on the Java tasks of SWE-PolyBench Verified. It is the one built-in study from outside Defects4J.

use super::{AttemptKey, BugRecord, History, Origin, Outcome, Tool, bug_id};

pub(super) const NAME: &str = "polybench";
/// CSV rows of a task, an agent and its outcome, taken from the submissions named in `credit` below.
const OUTCOMES: &str = include_str!("../../data/polybench.csv");

pub(super) fn study() -> History {
    let mut history = History { is_built_in: true, ..History::default() };
    let agent = Tool { family: "LLM agent".into(), learned: true, language_model: true, ..Tool::default() };
    for row in OUTCOMES.lines().skip(1) {
        let [task, tool, outcome] = row.split(',').collect::<Vec<_>>()[..] else { continue };
        let outcome: Outcome = outcome.parse().expect("a test reads every built-in history");
        history.bugs.join_undated(bug_id(task), BugRecord { name: Some(task.into()), features: None });
        history.tools.join_undated(tool.into(), agent.clone());
        history
            .attempts
            .join_undated(AttemptKey { origin: NAME.into(), bug: bug_id(task), tool: tool.into() }, outcome.into());
    }
    let settings = Origin {
        credit: "the submissions to amazon-science/SWE-PolyBench (e4617f2d, and its pull request 37; MIT)".into(),
        date: "2025, 2026".into(),
        localization: "none: the issue's text only".into(),
        correctness: "the pull request's hidden tests pass; no person judged the patches".into(),
        budget: "1 submitted patch, self-reported".into(),
        attempted: "the 69 Java tasks of SWE-PolyBench Verified".into(),
        fixes_from: None,
    };
    history.origins.join_undated(NAME.into(), settings);
    history
}
