//! The arguments that control how tools are ranked and planned: the histories, the scoring settings and the budget.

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

/// A clap value parser for an enum of `fixpick-core`. It accepts the variants' names and lists them in the help.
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
    /// The past repair outcomes to use: a history file or a built-in name. Can be repeated [default: pepr]
    ///
    /// The built-in histories are pepr, repairbench, recent, repairthemall, fixpick and polybench. `all` means the
    /// first five, which are on the Defects4J benchmark. `none` means no history.
    ///
    /// Giving this flag replaces the default, so add --history pepr to keep it.
    #[arg(long = "history", value_name = "H")]
    pub names: Vec<String>,
}

impl HistoryArguments {
    /// Loads the chosen histories and combines them.
    pub fn evidence(&self) -> Result<Evidence> {
        Ok(evidence_of(&histories::load(&self.names)?))
    }

    /// Whether the user named history files and no built-in history.
    pub fn has_only_files(&self) -> bool {
        !self.names.is_empty() && self.names.iter().all(|name| histories::is_file(name))
    }
}

/// Analyses the bug while `load` runs on another thread. Loading a history and parsing the source take about equally
/// long, so running them in parallel saves time.
pub fn with_bug<T: Send>(bug: &BugArguments, load: impl FnOnce() -> Result<T> + Send) -> Result<(T, Analysis)> {
    std::thread::scope(|scope| {
        let loaded = scope.spawn(load);
        let analysis = bug.open()?.analyse()?;
        Ok((loaded.join().expect("loading does not panic")?, analysis))
    })
}

/// Loads the evidence and builds the options for a plan. With a `tools` file, only that file's tools are planned.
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

/// A part of P-EPR that `--without` can turn off.
#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
pub enum Part {
    /// The bonus for a tool whose repair pattern matches a faulty line
    Patterns,
    /// The exception class of the failing test
    Error,
    /// The initial history, which is every outcome that you did not record yourself
    History,
    /// Learning from new outcomes: those that you recorded, or in `lab`, those of the bugs replayed so far
    Update,
}

#[derive(clap::Args)]
pub struct ScoringArguments {
    /// Which version of P-EPR's score to use: the one in its paper, or the one in ToolRanker, its authors' tool
    #[arg(long, default_value = "paper", value_parser = choice::<Formula>())]
    formula: Formula,
    /// The size of the bonus for a tool whose repair pattern matches a faulty line (EMα in the P-EPR paper)
    #[arg(long, default_value_t = 0.5, allow_negative_numbers = true)]
    alpha: f64,
    /// Parts of P-EPR to turn off, separated by commas, to see what each contributes
    #[arg(long, value_delimiter = ',', value_name = "PARTS")]
    pub without: Vec<Part>,
    /// What counts as a fix: a patch that was judged correct, or any plausible one, which passes the tests
    ///
    /// [default: correct, or plausible if few of the history's patches were judged]
    #[arg(long, value_parser = choice::<Goal>())]
    goal: Option<Goal>,
    /// Consider only these tools, separated by commas
    #[arg(long, value_delimiter = ',', value_name = "TOOLS")]
    only: Vec<String>,
    /// Leave out the tools that run only on benchmark bugs, and not on your own project
    ///
    /// With this flag, `plan` defaults to --history all, and starts with Fixpick's own patches and a language model.
    #[arg(long)]
    pub any_project: bool,
}

#[derive(clap::Args)]
pub struct CostArguments {
    /// The cost that the plan keeps low: the number of tool runs, US dollars or seconds
    #[arg(long, default_value = "runs", value_parser = choice::<Cost>())]
    pub cost: Cost,
    /// The most that the plan may spend, in the unit of --cost
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub budget: Option<f64>,
}

impl ScoringArguments {
    /// Builds and checks the scoring options. Fails if `--only` names a tool that is not in the evidence.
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

    /// Removes from the evidence the outcomes that `--without history` or `--without update` turns off.
    pub fn ablate(&self, evidence: &mut Evidence) {
        Ablation::new(!self.without.contains(&Part::History), !self.without.contains(&Part::Update)).apply(evidence);
    }
}
