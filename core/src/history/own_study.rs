//! The built-in study of Fixpick's own patches, which lets a plan compare Fixpick with the other tools.

use super::{AttemptKey, History, Origin, Outcome, Tool};

pub(super) const NAME: &str = "fixpick";
/// The name under which Fixpick's own patches are recorded.
pub const OWN_TOOL: &str = "Fixpick";
/// CSV rows of a bug and its outcome, written by `fixpick-research train-suggest --set-aside`.
const OUTCOMES: &str = include_str!("../../data/fixpick-study.csv");

/// Builds the study, taking each bug's features from `published`. Bugs that are missing there are skipped.
pub(super) fn own_study(published: &History) -> History {
    let mut history = History { is_built_in: true, ..History::default() };
    for (bug, outcome) in OUTCOMES.lines().skip(1).filter_map(|row| row.split_once(',')) {
        if published.bugs.get(bug).is_some() {
            let outcome: Outcome = outcome.parse().expect("a test reads every built-in history");
            let key = AttemptKey { origin: NAME.into(), bug: bug.into(), tool: OWN_TOOL.into() };
            history.attempts.join_undated(key, outcome.into());
            history.bugs.copy_row(&published.bugs, &bug.to_string());
        }
    }
    let tool = Tool {
        family: "template-based".into(),
        year: Some(2026),
        learned: true,
        training_data: "CodRep, and fixes of Cli, Closure and Jsoup".into(),
        trained_until: Some(2020),
        ..Tool::default()
    };
    history.tools.join_undated(OWN_TOOL.into(), tool);
    history.origins.join_undated(NAME.into(), settings());
    history
}

fn settings() -> Origin {
    Origin {
        credit: "Fixpick's own measurement".into(),
        date: "2026".into(),
        localization: "perfect-line".into(),
        correctness: "the developer's tokens; no tests ran, so failed means not correct".into(),
        budget: "50 patches".into(),
        attempted: "bugs whose fix changes one file, each with weights fitted without its project; \
                    the schemas were written with Chart, Cli, Closure, Jsoup, Lang, Math and Time in view"
            .into(),
        fixes_from: Some(2006),
    }
}
