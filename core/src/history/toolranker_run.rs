//! Loads ToolRanker's files as ToolRanker itself does.
//! Unlike a normal import, this does not normalize tool names or merge duplicate samples.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::importer::analyse_files;
use super::toolranker_file::{Sample, parse_samples, parse_tool};
use super::{AttemptKey, BugRecord, History, Import, Outcome, Tool};
use crate::InputFile;
use crate::error::{Result, bail};
use crate::failure::typed_errors;
use crate::features::Bug;
use crate::text::{decode, file_name};

const ORIGIN: &str = "toolranker";

type FindSource<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

impl Import {
    /// Loads ToolRanker's per-tool files (`tools`) and, optionally, its `DatasetInfo.json` (`samples`).
    pub fn as_toolranker(tools: &[InputFile], samples: Option<&InputFile>, find_source: FindSource) -> Result<Self> {
        let mut import = Self { history: History::default(), conflicts: Vec::new(), notes: Vec::new() };
        let mut tallies = BTreeMap::new();
        for file in tools {
            let (name, keywords, tally) = parse_tool(&decode(&file.bytes)).map_err(|error| error.within(&file.name))?;
            let mut tool = Tool::default();
            tool.set_keywords(keywords);
            import.history.tools.set(name.clone(), Some(tool), 0);
            tallies.insert(name, tally);
        }
        import.history.tallies.set(ORIGIN.into(), Some(tallies), 0);
        if let Some(file) = samples {
            import.add_samples(&decode(&file.bytes), find_source).map_err(|error| error.within(&file.name))?;
        }
        Ok(import)
    }

    fn add_samples(&mut self, json: &str, find_source: FindSource) -> Result<()> {
        let (by_tool, mut analysed) = (parse_samples(json)?, HashMap::<_, Arc<Bug>>::new());
        for (tool, samples) in &by_tool {
            if self.history.tools.get(tool).is_none() {
                self.notes.push(format!("No tool's file has the tool_name {tool}, so its samples are left out."));
                continue;
            }
            for (sample, number) in samples.iter().zip(1..) {
                let name = format!("{tool}, sample {number}");
                let place = (&sample.file_path, &sample.fault_location, &sample.test_error_type);
                let bug = match analysed.get(&place) {
                    Some(bug) => bug.clone(),
                    None => Arc::new(analyse(sample, find_source).map_err(|error| error.within(&name))?),
                };
                analysed.insert(place, bug.clone());
                let outcome = sample.repair_result.parse::<Outcome>().map_err(|error| error.within(&name))?;
                self.history.bugs.set(name.clone(), Some(BugRecord { name: None, features: Some(bug) }), 0);
                let key = AttemptKey { origin: ORIGIN.into(), bug: name, tool: tool.clone() };
                self.history.attempts.set(key, Some(outcome.into()), 0);
            }
        }
        Ok(())
    }
}

fn analyse(Sample { file_path, fault_location, test_error_type, .. }: &Sample, find_source: FindSource) -> Result<Bug> {
    let Some(bytes) = find_source(file_path) else {
        bail!("{file_path} was not found. Provide {} together with this file.", file_name(file_path));
    };
    analyse_files(&[(file_name(file_path), &bytes, fault_location)], typed_errors(test_error_type))
}
