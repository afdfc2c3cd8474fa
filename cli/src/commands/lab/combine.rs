//! `fixpick lab --combine`: prints which tools to run one after another, with the bugs fixed and the cost.

use std::path::Path;

use anyhow::Result;
use fixpick_core::lab::Combination;
use serde_json::json;

use crate::{files, output};

/// Prints the combination. If `export` names a folder, also writes a CSV table and an SVG chart there.
pub fn print(combination: &Combination, export: Option<&Path>, json: bool) -> Result<()> {
    output::warn(&combination.warnings);
    if let Some(folder) = export {
        let outputs = [
            ("combination.csv".into(), combination.to_csv()),
            ("combination.svg".into(), combination.chart().to_svg()),
        ];
        files::write_all(folder, &outputs)?;
    }
    if json {
        let Combination { steps, best_single, held_out, held_out_best_single, bugs, goal, cost_unit, warnings, .. } =
            combination;
        output::json(&json!({
            "steps": steps, "best_single": best_single, "held_out": held_out, "held_out_best_single": held_out_best_single,
            "bugs": bugs, "goal": goal, "cost_unit": cost_unit, "warnings": warnings,
        }));
        return Ok(());
    }
    output::line(format!("{}\n", combination.summary()));
    let right_aligned = Combination::COLUMNS[2..].iter().map(|title| format!(">{title}")).collect::<Vec<_>>();
    let titles: Vec<_> =
        Combination::COLUMNS[..2].iter().copied().chain(right_aligned.iter().map(String::as_str)).collect();
    output::table(&titles, combination.rows());
    output::line(format!("\n{}", combination.method()));
    Ok(())
}
