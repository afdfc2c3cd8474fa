//! Builds command lines for RepairThemAll and Cerberus, two frameworks that run many repair tools on benchmark bugs.

use strum::{Display, VariantArray};

use crate::error::{Result, bail};

/// Each tool's name in Fixpick, RepairThemAll and Cerberus, or "" if the framework lacks it.
/// Cerberus's `genprog` is the tool for C, so it is not listed.
const NAMES: [(&str, &str, &str); 19] = [
    ("ARJA", "Arja", "arja"),
    ("GenProg-A", "GenProg", ""),
    ("Kali-A", "Kali", ""),
    ("RSRepair-A", "RSRepair", ""),
    ("jGenProg", "jGenProg", "jgenprog"),
    ("jKali", "jKali", "jkali"),
    ("jMutRepair", "jMutRepair", "jmutrepair"),
    ("Cardumen", "Cardumen", "cardumen"),
    ("Nopol", "Nopol", "nopol"),
    ("DynaMoth", "DynaMoth", ""),
    ("NPEFix", "NPEFix", ""),
    ("AlphaRepair", "", "alpharepair"),
    ("DeepRepair", "", "deeprepair"),
    ("RepairLLaMA", "", "repairllama"),
    ("SelfAPR", "", "selfapr"),
    ("TBar", "", "tbar"),
    ("Recoder", "", "recoder"),
    ("SequenceR", "", "sequencer"),
    ("RewardRepair", "", "rewardrepairi"),
];

/// The Java benchmarks, as RepairThemAll and Cerberus name them.
const BENCHMARKS: [(&str, &str); 12] = [
    ("Defects4J", "defects4j"),
    ("Bears", "bears"),
    ("Bugs.jar", "bugsdotjar"),
    ("IntroClassJava", "introclassjava"),
    ("QuixBugs", "quixbugsjava"),
    ("", "aprcompaijava"),
    ("", "aprcompfuncjava"),
    ("", "aprcompvulnjava"),
    ("", "defects4ji"),
    ("", "hippodrome"),
    ("", "lmdefects"),
    ("", "vul4j"),
];

/// A framework that runs repair tools on benchmark bugs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Runner {
    RepairThemAll,
    Cerberus,
}

/// The commands that run a plan's tools in a [`Runner`], and the tools that it does not support.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunnerCommands {
    /// Each command as its arguments.
    pub commands: Vec<Vec<String>>,
    pub missing_tools: Vec<String>,
}

impl Runner {
    /// This runner's spelling of a benchmark's name. Fails if it does not support the benchmark.
    fn benchmark(self, typed: &str) -> Result<&'static str> {
        let own = |names: &(&'static str, &'static str)| if self == Self::RepairThemAll { names.0 } else { names.1 };
        let known = || BENCHMARKS.iter().filter(|names| !own(names).is_empty());
        let is_typed = |name: &str| !name.is_empty() && name.eq_ignore_ascii_case(typed);
        match known().find(|names| is_typed(names.0) || is_typed(names.1)) {
            Some(names) => Ok(own(names)),
            None => {
                bail!(
                    "{self} has no benchmark \"{typed}\". It has {}.",
                    known().map(own).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }

    /// Builds the commands that run `tools` on one bug. For RepairThemAll, `bug` is an id such as `Chart-5`.
    /// For Cerberus, it is the bug's position in Cerberus's own list, counted from 1.
    pub fn commands(self, tools: &[&str], benchmark: &str, bug: &str) -> Result<RunnerCommands> {
        let benchmark = self.benchmark(benchmark)?;
        let is_defects4j = benchmark.eq_ignore_ascii_case("defects4j");
        let own_name = |tool: &str| {
            let names = NAMES.iter().find(|names| names.0 == tool && (tool != "TBar" || is_defects4j))?;
            Some(if self == Self::RepairThemAll { names.1 } else { names.2 }).filter(|name| !name.is_empty())
        };
        let known = tools.iter().filter_map(|tool| own_name(tool));
        let words = |words: &[&str]| words.iter().map(|word| word.to_string()).collect::<Vec<_>>();
        let commands = match self {
            Self::RepairThemAll => {
                let id = if is_defects4j { crate::history::bug_id(bug).replace('_', "-") } else { bug.to_string() };
                known
                    .map(|tool| words(&["python", "script/repair.py", tool, "--benchmark", benchmark, "--id", &id]))
                    .collect()
            }
            Self::Cerberus if bug.parse::<std::num::NonZeroU32>().is_err() => {
                bail!("Cerberus names a bug by its position in its own list, counted from 1, not \"{bug}\".")
            }
            Self::Cerberus => {
                let (benchmark, index) = (format!("--benchmark={benchmark}"), format!("--bug-index={bug}"));
                let start = ["cerberus", "-task", "repair", &benchmark, &index, "--tool-list"];
                let command = words(&start.into_iter().chain(known.map(|tool| -> &str { tool })).collect::<Vec<_>>());
                Vec::from_iter((command.len() > start.len()).then_some(command))
            }
        };
        Ok(RunnerCommands {
            commands,
            missing_tools: tools.iter().filter(|tool| own_name(tool).is_none()).map(|tool| tool.to_string()).collect(),
        })
    }
}
