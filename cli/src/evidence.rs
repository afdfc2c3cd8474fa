//! The --history argument, and the settings that scoring takes.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fixpick_core::features::Analysis;
use fixpick_core::history::{Ablation, Evidence, Goal};
use fixpick_core::rank::{Cost, Formula, Options};
use fixpick_engine::histories::{self, benchmark_tools, evidence_of};
use fixpick_engine::{Toolbox, ToolsFile};

use crate::bug::BugArguments;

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
    /// A history file, a built-in one (pepr, repairbench, recent, repairthemall, fixpick), all of those, or none. Any replaces the default, pepr
    #[arg(long = "history", value_name = "H")]
    pub names: Vec<String>,
}

impl HistoryArguments {
    pub fn evidence(&self) -> Result<Evidence> {
        Ok(evidence_of(&histories::load(&self.names)?))
    }

    pub fn has_only_files(&self) -> bool {
        !self.names.is_empty() && self.names.iter().all(|name| histories::is_file(name))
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
    let mut toolbox = Toolbox::new(&tools, tools.histories(&history.names)?)?;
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
    /// Leave out the tools that run only on benchmark bugs. plan then draws on all built-in histories, and starts with
    /// Fixpick's own patches and a language model
    #[arg(long)]
    pub any_project: bool,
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
