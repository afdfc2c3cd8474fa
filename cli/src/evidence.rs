//! The --history argument, and the settings that scoring takes.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fixpick_core::features::{Analysis, Bug};
use fixpick_core::history::{Ablation, Evidence, Goal, History, Listing, built_in, built_in_names};
use fixpick_core::limits;
use fixpick_core::rank::{Cost, Formula, Options, Step, plan};
use fixpick_engine::generate::{Toolbox, ToolsFile};

use crate::bug::BugArguments;
use crate::files;

/// Parses an enum of the core by its names, and lists them in the help.
pub fn choice<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantArray + ToString + Clone + Send + Sync + 'static,
{
    let by_name = |name: String| {
        T::VARIANTS.iter().find(|variant| variant.to_string() == name).expect("clap checked the name").clone()
    };
    PossibleValuesParser::new(T::VARIANTS.iter().map(T::to_string)).map(by_name)
}

#[derive(clap::Args)]
pub struct HistoryArguments {
    /// A history file, a built-in one (pepr, repairbench, recent, repairthemall, fixpick) or none. Any replaces the default, pepr
    #[arg(long = "history", value_name = "H")]
    pub names: Vec<String>,
}

/// A built-in history goes before a file of its name.
fn is_file(name: &str) -> bool {
    Path::new(name).exists() && built_in_names().all(|built_in| built_in.0 != name)
}

pub fn load_histories(names: &[String]) -> Result<Vec<Arc<History>>> {
    if names.is_empty() {
        return load_histories(&["pepr".into()]);
    }
    let load = |name: &String| {
        if is_file(name) {
            return Ok(Arc::new(History::from_file(name, &files::read(Path::new(name), limits::HISTORY)?)?));
        }
        let Some(history) = built_in(name) else {
            bail!(
                "{name}: there is no such file or built-in history. The built-in ones are {}.",
                Vec::from_iter(built_in_names().map(|built_in| built_in.0)).join(", ")
            );
        };
        Ok(history)
    };
    names.iter().filter(|name| *name != "none").map(load).collect()
}

/// With language models among the tools, the default evidence has their family's record too.
pub fn histories_for(tools: &ToolsFile, names: &[String]) -> Result<Vec<Arc<History>>> {
    if names.is_empty() && tools.has_models() {
        load_histories(&["pepr".into(), "repairbench".into()])
    } else {
        load_histories(names)
    }
}

/// A built-in history's name, and the user's file if that exists yet.
pub fn with_own(built_in: &str, own: Option<&Path>) -> Vec<String> {
    let own = own.filter(|path| path.exists()).map(|path| files::name(&Path::new(".").join(path)));
    [built_in.to_string()].into_iter().chain(own).collect()
}

/// The tools that cannot be run on the user's own project.
pub fn benchmark_tools(evidence: &Evidence) -> impl Iterator<Item = String> {
    evidence.tools.iter().map(|tool| tool.0.clone()).filter(|name| Listing::is_for_benchmarks(name))
}

pub fn evidence_of(histories: &[Arc<History>]) -> Evidence {
    Evidence::new(&Vec::from_iter(histories.iter().map(|history| &**history)), &BTreeSet::new())
}

impl HistoryArguments {
    pub fn evidence(&self) -> Result<Evidence> {
        Ok(evidence_of(&load_histories(&self.names)?))
    }

    pub fn has_only_files(&self) -> bool {
        !self.names.is_empty() && self.names.iter().all(|name| is_file(name))
    }
}

/// Loading the history and parsing the source take about as long as each other, so they run side by side.
pub fn with_bug<T: Send>(bug: &BugArguments, load: impl FnOnce() -> Result<T> + Send) -> Result<(T, Analysis)> {
    std::thread::scope(|scope| {
        let loaded = scope.spawn(load);
        let analysis = bug.open()?.analyse()?;
        Ok((loaded.join().expect("loading does not panic")?, analysis))
    })
}

/// What a plan is made from. With a tools.toml, only its tools are planned.
pub fn for_planning(
    tools: Option<&Path>,
    history: &HistoryArguments,
    scoring: &ScoringArguments,
    cost: &CostArguments,
) -> Result<(Evidence, Options)> {
    let Some(path) = tools else {
        let mut evidence = history.evidence()?;
        scoring.ablate(&mut evidence);
        let options = scoring.options(&evidence, Some(cost))?;
        return Ok((evidence, options));
    };
    let tools = ToolsFile::read(path)?;
    let mut toolbox = Toolbox::new(&tools, histories_for(&tools, &history.names)?)?;
    scoring.ablate(&mut toolbox.evidence);
    let options = toolbox.restricted(scoring.options(&toolbox.evidence, Some(cost))?);
    Ok((toolbox.evidence, options))
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
pub enum Part {
    Patterns,
    Error,
    /// The initial history
    History,
    /// Dynamic update: the outcomes that you recorded, or in the lab, those of earlier scored bugs
    Update,
}

#[derive(clap::Args)]
pub struct ScoringArguments {
    /// P-EPR as its paper describes it, or as its authors' tool computes it
    #[arg(long, default_value = "paper", value_parser = choice::<Formula>())]
    formula: Formula,
    /// EMα, the bonus for a matched pattern
    #[arg(long, default_value_t = 0.5, allow_negative_numbers = true)]
    alpha: f64,
    /// Parts of the method to leave out
    #[arg(long, value_delimiter = ',', value_name = "PARTS")]
    pub without: Vec<Part>,
    /// What counts as a success [default: correct, or plausible where few patches were judged]
    #[arg(long, value_parser = choice::<Goal>())]
    goal: Option<Goal>,
    /// Only these tools
    #[arg(long, value_delimiter = ',', value_name = "TOOLS")]
    only: Vec<String>,
    /// Leave out the tools that run only on benchmark bugs
    #[arg(long)]
    any_project: bool,
}

#[derive(clap::Args)]
pub struct CostArguments {
    /// What the plan saves
    #[arg(long, default_value = "runs", value_parser = choice::<Cost>())]
    pub cost: Cost,
    /// The most to spend, in that unit
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub budget: Option<f64>,
}

impl ScoringArguments {
    pub fn options(&self, evidence: &Evidence, cost: Option<&CostArguments>) -> Result<Options> {
        let mut excluded_tools = BTreeSet::new();
        if !self.only.is_empty() {
            excluded_tools.extend(evidence.tools.iter().map(|tool| tool.0.clone()));
        }
        for name in &self.only {
            let Some(tool) = evidence.tool_named(name.trim()) else {
                bail!("--only: the history has no tool called {name}. fixpick history show lists them.")
            };
            excluded_tools.remove(&evidence.tools[tool].0);
        }
        if self.any_project {
            excluded_tools.extend(benchmark_tools(evidence));
        }
        let options = Options {
            formula: self.formula,
            alpha: self.alpha,
            use_patterns: !self.without.contains(&Part::Patterns),
            use_error: !self.without.contains(&Part::Error),
            goal: self.goal,
            excluded_tools,
            cost: cost.map(|cost| cost.cost).unwrap_or_default(),
            budget: cost.and_then(|cost| cost.budget),
        };
        options.check()?;
        Ok(options)
    }

    pub fn ablate(&self, evidence: &mut Evidence) {
        Ablation::new(!self.without.contains(&Part::History), !self.without.contains(&Part::Update)).apply(evidence);
    }
}

/// The steps worth running on the user's own project, without the tools that were tried.
pub fn next_steps(bug: &Bug, history: Option<&Path>, tried: impl IntoIterator<Item = String>) -> Result<Vec<Step>> {
    let evidence = evidence_of(&load_histories(&with_own("pepr", history))?);
    let options = Options { excluded_tools: benchmark_tools(&evidence).chain(tried).collect(), ..Options::default() };
    let mut plan = plan(bug, &evidence, &options);
    plan.steps.truncate(plan.worthwhile_steps.max(1));
    Ok(plan.steps)
}
