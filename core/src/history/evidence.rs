//! Several histories as one indexed body of evidence, ready for scoring.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{CustomPattern, Goal, History, Origin, Outcome, Tally, Tool, names, paper_tools};
use crate::features::Bug;

/// Below this share of judged patches, `correct` would rest on too little.
const FEW_JUDGED: f64 = 0.1;
/// A handful of unjudged patches says nothing about a history yet.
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
    /// Only for holding bugs out; never a feature.
    pub project: String,
    pub bug: Arc<Bug>,
    pub runs: Vec<Run>,
}

impl Case {
    /// Whether it is the bug at this very place. One that came from a CSV file has no features, and is known by its id.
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

/// What the chosen histories say, together.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Evidence {
    /// Sorted by name.
    pub tools: Vec<(String, Tool)>,
    pub origins: Vec<(String, Origin)>,
    pub patterns: BTreeMap<String, CustomPattern>,
    pub cases: Vec<Case>,
    /// With the index of their tool.
    pub tallies: Vec<(usize, Tally)>,
}

impl Evidence {
    /// Leaves out the attempts and tallies of origins that are `off`; their tools stay.
    /// Where histories describe the same tool or pattern, the later one holds.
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
                    // The same attempt may be in several histories; it counts once, as a merge would have it.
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

    /// Every attempt on this very bug. Equal code elsewhere is another bug, but built-in runs on it would still peek.
    pub fn runs_on<'a>(&'a self, bug: &'a Bug) -> impl Iterator<Item = (&'a Case, &'a Run)> {
        let has_same_code = move |case: &&Case| case.bug.fingerprint == bug.fingerprint || case.is_at_place_of(bug);
        let same = self.cases.iter().filter(move |case| !bug.fingerprint.is_empty() && has_same_code(case));
        let runs = same.flat_map(|case| case.runs.iter().map(move |run| (case, run)));
        runs.filter(|(case, run)| run.is_built_in || case.is_at_place_of(bug))
    }

    /// Without what built-in histories know of this very bug. The user's own outcomes stay.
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

    /// Drops the user's own runs of some tools on this very bug, so that a plan offers those again.
    pub fn forget_own_runs(&mut self, bug: &Bug, is_forgotten: impl Fn(&str) -> bool) {
        for case in self.cases.iter_mut().filter(|case| case.is_at_place_of(bug)) {
            case.runs.retain(|run| run.is_built_in || !is_forgotten(&self.tools[run.tool].0));
        }
    }

    /// Takes the user's own runs on one bug for runs on another, as when they have marked more lines since.
    pub fn move_own_runs(&mut self, from: &Bug, to: &Bug) {
        let is_users_own = |case: &Case| case.is_at_place_of(from) && case.runs.iter().all(|run| !run.is_built_in);
        self.cases.iter_mut().filter(|case| is_users_own(case)).for_each(|case| case.bug = Arc::new(to.clone()));
    }

    /// Whether a built-in history has this very bug.
    pub fn is_from_benchmark(&self, bug: &Bug) -> bool {
        self.runs_on(bug).any(|(_, run)| run.is_built_in)
    }

    /// `plausible` where few patches were judged, otherwise `correct`.
    pub fn default_goal(&self) -> Goal {
        let (mut patches, mut judged) = (0, 0);
        for run in self.runs() {
            patches += usize::from(run.outcome.passes_tests());
            judged += usize::from(run.outcome.is_judgement());
        }
        let is_telling = patches >= ENOUGH_PATCHES_TO_TELL || (patches > 0 && self.tallies.is_empty());
        if is_telling && (judged as f64) < FEW_JUDGED * patches as f64 { Goal::Plausible } else { Goal::Correct }
    }

    /// Those of these names that are of bugs here.
    pub fn bugs_among(&self, names: &BTreeSet<String>) -> BTreeSet<String> {
        let known: BTreeSet<_> = self.cases.iter().map(|case| names::bug_id(&case.name)).collect();
        names.iter().filter(|name| known.contains(&names::bug_id(name))).cloned().collect()
    }

    /// Each study's tools whose passing patches nobody has judged, by their indices. The flag is whether the study is built in.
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

    pub fn tool_named(&self, name: &str) -> Option<usize> {
        let position = |is_same: &dyn Fn(&str) -> bool| self.tools.iter().position(|(other, _)| is_same(other));
        position(&|other| other == name).or_else(|| position(&|other| other.eq_ignore_ascii_case(name)))
    }

    /// A warning when the same bugs may count twice.
    pub fn repeated_tallies(&self) -> Option<String> {
        let has_both = !self.tallies.is_empty() && self.origins.iter().any(|(name, _)| name == "pepr");
        has_both.then(|| "ToolRanker's own trained tallies repeat the bugs of the built-in pepr history. If you imported those, switch one off.".into())
    }

    /// A warning when the studies were made under unlike settings.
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
            format!("These studies differ in {}, so their tools' rates do not compare directly.", unlike.join(", "))
        })
    }
}
