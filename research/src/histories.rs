//! Derives the built-in histories from the studies' tables and the buggy sources.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use fixpick_core::InputFile;
use fixpick_core::history::{History, Origin, Study, Tool, build};

use crate::data::{Folders, Table, read_table};
use crate::grid;

/// The year of Defects4J's oldest fixes, which are in Lang and Math.
const OLDEST_FIX: u32 = 2006;

pub fn run(folders: &Folders, out: &Path) -> Result<()> {
    let mut pepr =
        study(folders, "pepr", &folders.data.join("pepr/bugs.csv"), &folders.data.join("pepr/outcomes.csv"))?;
    let origin = Origin {
        credit: "Zhong et al., ICSE 2024 (kwz219/P-EPR-Artefact 5cc62e7), with outcomes from Liu et al. 2020 and Yang et al. 2022; \
                 faulty lines from TruX-DTF/FL-VS-APR 3aa2d31; errors from Defects4J 1.2"
            .into(),
        date: "2023".into(),
        localization: "perfect-line".into(),
        correctness: "manual".into(),
        budget: "as in each source study; 300 candidates and 2 h for the neural tools".into(),
        attempted: "all 395 bugs of Defects4J 1.2".into(),
        fixes_from: Some(OLDEST_FIX),
    };
    pepr.origins.set("pepr".into(), Some(origin), 0);
    fs::write(out.join("pepr.grid"), grid::write(&pepr)?)?;
    let logged = read_table(&folders.data.join("pepr/logged-scores.csv"))?;
    fs::write(
        out.join("published-order.txt"),
        logged.iter().map(|row| format!("{}\n", row["bug"])).collect::<String>(),
    )?;
    fs::write(out.join("studies.grid"), grid::write(&later_studies(folders)?)?)?;
    Ok(())
}

fn study(folders: &Folders, name: &str, bugs: &Path, outcomes: &Path) -> Result<History> {
    let input = |path: &Path| fs::read(path).map(|bytes| InputFile { name: path.display().to_string(), bytes });
    let sources = folders.sources.join("studies/sources");
    let read_source = |bug: &str, file: &str| {
        fs::read(sources.join(bug).join(file)).map_err(|cause| format!("{bug}/{file}: {cause}"))
    };
    let import = build(&Study { name, bugs: &input(bugs)?, outcomes: &input(outcomes)?, read_source: &read_source })?;
    import.notes.iter().for_each(|note| eprintln!("{name}: {note}"));
    Ok(import.history)
}

fn later_studies(folders: &Folders) -> Result<History> {
    let studies = folders.data.join("studies");
    let prices = read_table(&studies.join("repairbench_costs.csv"))?;
    let suspect = fs::read_to_string(studies.join("repairbench_suspect_bugs.txt"))?;
    let suspect: BTreeSet<_> = suspect.split_whitespace().collect();
    let mut by_study: BTreeMap<String, Table> = BTreeMap::new();
    for row in read_table(&studies.join("tools.csv"))? {
        by_study.entry(row["study"].clone()).or_default().push(row);
    }
    let mut all = History::default();
    // Skip ITER: the bugs that it attempted are only partly known, so its fix rate would be too high. Skip PolyBench:
    // it has no faulty lines, and ships as a separate table.
    for (name, tools) in by_study.iter().filter(|(name, _)| !["iter", "polybench"].contains(&name.as_str())) {
        let built =
            study(folders, name, &folders.sources.join("studies/bugs.csv"), &studies.join(format!("{name}.csv")))?;
        for (key, attempt) in
            built.attempts.iter().filter(|(key, _)| name != "repairbench" || !suspect.contains(key.bug.as_str()))
        {
            all.attempts.set(key.clone(), Some(attempt.clone()), 0);
            all.bugs.set(key.bug.clone(), built.bugs.get(&key.bug).cloned(), 0);
        }
        all.origins.set(name.clone(), Some(origin_of(tools)), 0);
        for row in tools {
            let known = built.tools.get(&row["tool"]).with_context(|| format!("{} has no outcomes", row["tool"]))?;
            all.tools.set(row["tool"].clone(), Some(describe(row, known, &prices)?), 0);
        }
    }
    Ok(all)
}

fn origin_of(tools: &Table) -> Origin {
    let distinct = |value: &dyn Fn(&BTreeMap<String, String>) -> String| {
        Vec::from_iter(tools.iter().map(value).filter(|value| !value.is_empty()).collect::<BTreeSet<_>>()).join(", ")
    };
    let attempted = match tools[0]["study"].as_str() {
        "repairbench" => "single-function bugs of Defects4J 2, less those on which the test harness seems at fault",
        "repairthemall" => "the Defects4J 1.2 bugs with a logged run",
        "repairagent" | "thinkrepair" | "repilot" | "cure" | "rapgen" => {
            "the bugs that the authors list; failed means not correct"
        }
        "gamma" => "the bugs that the authors list; beyond Defects4J 1.2, failed means not correct",
        _ => "the bugs that the authors list",
    };
    Origin {
        credit: format!(
            "the authors of {}",
            distinct(&|row| row["repository"].trim_start_matches("https://github.com/").to_string())
        ),
        date: distinct(&|row| row["year"].clone()),
        localization: distinct(&|row| row["fault_localization"].clone()),
        correctness: distinct(&|row| row["correctness_criterion"].clone()),
        budget: distinct(&|row| row["patch_budget"].clone()),
        attempted: attempted.into(),
        fixes_from: Some(OLDEST_FIX),
    }
}

fn describe(row: &BTreeMap<String, String>, known: &Tool, prices: &Table) -> Result<Tool> {
    if !known.family.is_empty() {
        return Ok(known.clone());
    }
    let (name, family, study) = (&row["tool"], &row["family"], row["study"].as_str());
    let price = prices.iter().find(|price| price["tool"] == *name && price["benchmark"].starts_with("Defects4J"));
    let usd = price
        .map(|price| anyhow::Ok(price["total_cost_usd"].parse::<f64>()? / price["bugs"].parse::<f64>()?))
        .transpose()?;
    let language_model =
        family.contains("LLM") || name.ends_with("-ft") || matches!(study, "gamma" | "rapgen" | "cure");
    let year = row["year"].parse().ok();
    Ok(Tool {
        family: family.clone(),
        link: row["repository"].clone(),
        year,
        usd: usd.map(|usd| (usd * 1e6).round() / 1e6),
        priced: usd.map(|_| row["year"].clone()).unwrap_or_default(),
        single_function: matches!(study, "repairbench" | "thinkrepair" | "d4c" | "repairllama"),
        learned: language_model || family.contains("neural"),
        language_model,
        trained_until: if language_model { year } else { None },
        ..Tool::default()
    })
}
