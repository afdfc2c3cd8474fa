//! The user's tools, by the names that histories know them under.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use fixpick_core::history::{Evidence, History};
use fixpick_core::rank::Options;
use fixpick_core::text::FileNames;

use super::tools_file::ToolEntry;
use super::{OutsideTool, ToolsFile};
use crate::{Bug, Result, seconds};

pub struct Toolbox<'a> {
    file: &'a ToolsFile,
    entries: BTreeMap<String, &'a ToolEntry>,
    /// The histories, with every one of these tools and its price.
    pub evidence: Evidence,
}

fn evidence_of(histories: &[Arc<History>]) -> Evidence {
    Evidence::new(&Vec::from_iter(histories.iter().map(|history| &**history)), &BTreeSet::new())
}

impl<'a> Toolbox<'a> {
    pub fn new(file: &'a ToolsFile, mut histories: Vec<Arc<History>>) -> Result<Self> {
        let known = evidence_of(&histories);
        let (mut entries, mut described) = (BTreeMap::new(), History::default());
        for (name, entry) in &file.tools {
            let (name, mut tool) = match known.tool_named(name) {
                Some(index) => known.tools[index].clone(),
                None => (described.spelling_of_tool(name)?, Default::default()),
            };
            tool.usd = entry.usd.or(tool.usd);
            described.describe_tool(&name, tool, 0).map_err(|error| error.within(format!("[tools.{name}]")))?;
            entries.insert(name, entry);
        }
        histories.push(described.into());
        Ok(Self { file, entries, evidence: evidence_of(&histories) })
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.entries.keys()
    }

    /// With every other tool excluded.
    pub fn restricted(&self, mut options: Options) -> Options {
        let others = self.evidence.tools.iter().map(|(name, _)| name).filter(|name| !self.entries.contains_key(*name));
        options.excluded_tools.extend(others.cloned());
        options
    }

    /// Every tool by its name, set up for a bug. Their logs go to `logs`, where `unpatched.log` is left free.
    pub fn tools_for(&self, bug: &Bug, logs: &Path) -> Result<BTreeMap<String, OutsideTool>> {
        let (values, mut file_names) = (self.file.values(bug)?, FileNames::default());
        file_names.next("unpatched", "log");
        let tool = |(name, entry): (&String, &&ToolEntry)| {
            let tool = OutsideTool {
                name: name.clone(),
                command: entry.command.with_values(values.clone()),
                timeout: seconds(entry.timeout.unwrap_or(self.file.timeout))?,
                usd: entry.usd,
                failed_exit_codes: entry.failed_exit_codes.clone(),
                log: logs.join(file_names.next(name, "log")),
            };
            Ok((name.clone(), tool))
        };
        self.entries.iter().map(tool).collect()
    }
}
