//! Combines several histories into one indexed set of evidence, ready for scoring.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{CustomPattern, Goal, History, Origin, Outcome, Tally, Tool, names, paper_tools};
use crate::features::Bug;

/// Below this share of judged patches, there are too few judgements to use the goal `correct`.
const FEW_JUDGED: f64 = 0.1;
/// The number of passing patches needed before the share of judged ones is meaningful.
const ENOUGH_PATCHES_TO_TELL: usize = 10;

/// One attempt, with its tool and origin as indices into the [`Evidence`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Run {
    pub tool: usize,
    pub origin: usize,
    pub outcome: Outcome,
    pub seconds: Option<f64>,
    pub usd: Option<f64>,
    pub is_built_in: bool,
}

/// One bug and every attempt on it.
#[derive(Debug, Clone, PartialEq)]
pub struct Case {
    pub id: String,
    pub name: String,
    /// Used only to hold out a project's bugs in the lab. It is never a feature.
    pub project: String,
    pub bug: Arc<Bug>,
    pub runs: Vec<Run>,
}

impl Case {
    /// Whether this case is the given bug: the same code in the same place.
    /// A case imported from CSV may have no features, and is then matched by its id.
    fn is_at_place_of(&self, bug: &Bug) -> bool {
        match self.bug.fingerprint.is_empty() {
            true => {
                Bug::fingerprint_in(&self.id) == bug.fingerprint
                    && (self.id == bug.fingerprint || self.id == bug.record_id())
            }
            false => self.bug.fingerprint == bug.fingerprint && self.bug.is_same_place(bug),
        }
    }
}

/// The tools, bugs and attempts of the chosen histories, combined.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Evidence {
    /// Sorted by name.
    pub tools: Vec<(String, Tool)>,
    pub origins: Vec<(String, Origin)>,
    pub patterns: BTreeMap<String, CustomPattern>,
    pub cases: Vec<Case>,
    /// Imported tallies, each with the index of its tool.
    pub tallies: Vec<(usize, Tally)>,
}

impl Evidence {
    /// Combines the histories, skipping the attempts and tallies of the origins in `off` but keeping their tools.
    /// If several histories describe the same tool or pattern, the last description wins.
    pub fn new(histories: &[&History], off: &BTreeSet<String>) -> Self {
        let tool_names: BTreeSet<_> = histories.iter().flat_map(|history| history.tool_names()).collect();
        let tool_index: FxHashMap<_, _> = tool_names.iter().copied().zip(0..).collect();
        let describe = |name: &str| histories.iter().rev().find_map(|history| history.tools.get(name)).cloned();
        let mut evidence = Self {
            tools: tool_names
                .iter()
                .map(|&name| (name.into(), describe(name).unwrap_or_else(|| paper_tools::describe(name))))
                .collect(),
            patterns: histories
                .iter()
                .flat_map(|history| history.patterns.iter())
                .map(|(id, p)| (id.clone(), p.clone()))
                .collect(),
            ..Self::default()
        };
        let mut case_index: HashMap<&str, usize> = HashMap::new();
        let mut origin_index: HashMap<&str, usize> = HashMap::new();
        for (position, history) in histories.iter().enumerate() {
            let rows: Vec<_> = history.attempts.rows.iter().collect();
            for group in rows.chunk_by(|(a, _), (b, _)| a.bug == b.bug && a.origin == b.origin) {
                let first = group[0].0;
                if off.contains(first.study()) {
                    continue;
                }
                let origin =
                    *origin_index.entry(first.study()).or_insert_with(|| evidence.add_origin(first.study(), histories));
                let case = *case_index.entry(&first.bug).or_insert_with(|| evidence.add_case(&first.bug, histories));
                evidence.cases[case].runs.reserve(group.len());
                for &(key, row) in group {
                    // An attempt may be in several histories. Count only the copy that would win a merge.
                    let is_beaten = histories.iter().enumerate().any(|(at, other)| {
                        at != position
                            && other
                                .attempts
                                .rows
                                .get(key)
                                .is_some_and(|rival| rival > row || (rival == row && at < position))
                    });
                    if is_beaten {
                        continue;
                    }
                    let Some(attempt) = &row.value else { continue };
                    let (outcome, seconds, usd, is_built_in) =
                        (attempt.outcome, attempt.seconds, attempt.usd, history.is_built_in);
                    evidence.cases[case].runs.push(Run {
                        tool: tool_index[key.tool.as_str()],
                        origin,
                        outcome,
                        seconds,
                        usd,
                        is_built_in,
                    });
                }
            }
        }
        let tallies: BTreeMap<_, _> = histories.iter().flat_map(|history| history.tallies.iter()).collect();
        let tallies = tallies.into_iter().filter(|(origin, _)| !off.contains(*origin)).flat_map(|(_, by_tool)| by_tool);
        evidence.tallies = tallies.map(|(tool, tally)| (tool_index[tool.as_str()], tally.clone())).collect();
        evidence.cases.retain(|case| !case.runs.is_empty());
        evidence
    }

    fn add_origin(&mut self, name: &str, histories: &[&History]) -> usize {
        let origin = histories.iter().rev().find_map(|history| history.origins.get(name));
        self.origins.push((name.to_string(), origin.cloned().unwrap_or_default()));
        self.origins.len() - 1
    }

    fn add_case(&mut self, id: &str, histories: &[&History]) -> usize {
        let records = || histories.iter().filter_map(|history| history.bugs.get(id));
        let name = records().find_map(|record| record.name.clone()).unwrap_or_else(|| id.to_string());
        let bug = records().find_map(|record| record.features.clone()).unwrap_or_default();
        self.cases.push(Case { id: id.into(), project: names::project_of(&name), name, bug, runs: Vec::new() });
        self.cases.len() - 1
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.cases.iter().flat_map(|case| &case.runs)
    }

    /// Every attempt on the given bug.
    ///
    /// The same code in another place normally counts as a different bug.
    /// Built-in runs on it are included anyway, because scoring with them would leak the answer.
    pub fn runs_on<'a>(&'a self, bug: &'a Bug) -> impl Iterator<Item = (&'a Case, &'a Run)> {
        let has_same_code = move |case: &&Case| case.bug.fingerprint == bug.fingerprint || case.is_at_place_of(bug);
        let same = self.cases.iter().filter(move |case| !bug.fingerprint.is_empty() && has_same_code(case));
        let runs = same.flat_map(|case| case.runs.iter().map(move |run| (case, run)));
        runs.filter(|(case, run)| run.is_built_in || case.is_at_place_of(bug))
    }

    /// The evidence without the built-in runs on the given bug, so that its known outcomes cannot leak into its scores.
    /// The user's own outcomes are kept.
    pub fn without_peeking(&self, bug: &Bug) -> Cow<'_, Self> {
        if !self.is_from_benchmark(bug) {
            return Cow::Borrowed(self);
        }
        let mut evidence = self.clone();
        for case in evidence.cases.iter_mut().filter(|case| case.bug.fingerprint == bug.fingerprint) {
            case.runs.retain(|run| !run.is_built_in);
        }
        evidence.cases.retain(|case| !case.runs.is_empty());
        Cow::Owned(evidence)
    }

    /// Removes the user's runs on the given bug by the tools that `is_forgotten` selects, so a plan offers them again.
    pub fn forget_own_runs(&mut self, bug: &Bug, is_forgotten: impl Fn(&str) -> bool) {
        for case in self.cases.iter_mut().filter(|case| case.is_at_place_of(bug)) {
            case.runs.retain(|run| run.is_built_in || !is_forgotten(&self.tools[run.tool].0));
        }
    }

    /// Reassigns the user's runs from one bug to another, for example after the user has marked more faulty lines.
    pub fn move_own_runs(&mut self, from: &Bug, to: &Bug) {
        let is_users_own = |case: &Case| case.is_at_place_of(from) && case.runs.iter().all(|run| !run.is_built_in);
        self.cases.iter_mut().filter(|case| is_users_own(case)).for_each(|case| case.bug = Arc::new(to.clone()));
    }

    /// Whether a built-in history contains the given bug.
    pub fn is_from_benchmark(&self, bug: &Bug) -> bool {
        self.runs_on(bug).any(|(_, run)| run.is_built_in)
    }

    /// The goal to use if none is chosen: `plausible` if few passing patches were judged, otherwise `correct`.
    pub fn default_goal(&self) -> Goal {
        let (mut patches, mut judged) = (0, 0);
        for run in self.runs() {
            patches += usize::from(run.outcome.passes_tests());
            judged += usize::from(run.outcome.is_judgement());
        }
        let is_telling = patches >= ENOUGH_PATCHES_TO_TELL || (patches > 0 && self.tallies.is_empty());
        if is_telling && (judged as f64) < FEW_JUDGED * patches as f64 { Goal::Plausible } else { Goal::Correct }
    }

    /// Filters `names` to those that name a bug in this evidence, in any spelling.
    pub fn bugs_among(&self, names: &BTreeSet<String>) -> BTreeSet<String> {
        let known: BTreeSet<_> = self.cases.iter().map(|case| names::bug_id(&case.name)).collect();
        names.iter().filter(|name| known.contains(&names::bug_id(name))).cloned().collect()
    }

    /// The (origin, tool) index pairs in which few or none of the passing patches were judged.
    /// Each maps to whether its study is built in.
    pub(crate) fn unjudged_tools(&self) -> BTreeMap<(usize, usize), bool> {
        let mut counts = BTreeMap::new();
        for run in self.runs().filter(|run| run.outcome.passes_tests()) {
            let (patches, judged, _) = counts.entry((run.origin, run.tool)).or_insert((0, 0.0, run.is_built_in));
            (*patches, *judged) = (*patches + 1, *judged + f64::from(run.outcome.is_judgement()));
        }
        counts.retain(|_, (patches, judged, _)| {
            *patches >= ENOUGH_PATCHES_TO_TELL / 2 && *judged < FEW_JUDGED * *patches as f64
        });
        counts.into_iter().map(|(pair, (.., is_built_in))| (pair, is_built_in)).collect()
    }

    /// The error classes on record.
    pub fn errors(&self) -> BTreeSet<&str> {
        let tallied = self.tallies.iter().flat_map(|(_, tally)| tally.errors.keys());
        self.cases.iter().flat_map(|case| &case.bug.errors).chain(tallied).map(String::as_str).collect()
    }

    /// The index of the tool with this name. An exact match is preferred to one that ignores case.
    pub fn tool_named(&self, name: &str) -> Option<usize> {
        let position = |is_same: &dyn Fn(&str) -> bool| self.tools.iter().position(|(other, _)| is_same(other));
        position(&|other| other == name).or_else(|| position(&|other| other.eq_ignore_ascii_case(name)))
    }

    /// A warning if both imported tallies and the `pepr` history are in use, since they may count the same bugs twice.
    pub fn repeated_tallies(&self) -> Option<String> {
        let has_both = !self.tallies.is_empty() && self.origins.iter().any(|(name, _)| name == "pepr");
        has_both.then(|| {
            "The tallies that ship with ToolRanker repeat the bugs of the built-in pepr history. If you imported \
             them, switch one of the two off so that no bug counts twice."
                .into()
        })
    }

    /// A warning if the studies were run with different settings, which makes their rates hard to compare.
    pub fn mixed_settings(&self) -> Option<String> {
        let differs = |setting: fn(&Origin) -> &String| {
            self.origins
                .iter()
                .map(|(_, origin)| setting(origin))
                .filter(|value| !value.is_empty())
                .collect::<BTreeSet<_>>()
                .len()
                > 1
        };
        let settings = [
            ("fault localization", differs(|origin| &origin.localization)),
            ("correctness criterion", differs(|origin| &origin.correctness)),
            ("budget", differs(|origin| &origin.budget)),
            ("attempted bugs", differs(|origin| &origin.attempted)),
        ];
        let unlike: Vec<_> = settings.iter().filter(|setting| setting.1).map(|setting| setting.0).collect();
        (!unlike.is_empty()).then(|| {
            format!("These studies differ in {}, so their tools' rates cannot be compared directly.", unlike.join(", "))
        })
    }
}
