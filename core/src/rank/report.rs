//! Formats a ranking as JSON or Markdown. Scripts rely on the JSON keys.

use serde_json::{Value, json};

use super::Ranking;
use crate::features::Analysis;

impl Ranking {
    pub fn to_json(&self, analysis: &Analysis) -> Value {
        let tools = self.tools.iter().map(|tool| {
            let [kind, error, bonus] = tool.parts();
            json!({
                "tool": tool.name, "score": tool.score, "place": tool.place, "family": tool.about.family,
                "parts": { "kind": kind, "error": error, "bonus": bonus },
                "counts": tool.lines.iter().map(|line| json!({ "kind": line.kind_count, "error": line.error_count })).collect::<Value>(),
            })
        });
        let lines = analysis.lines.iter().zip(analysis.bug.lines()).zip(&self.lines).map(|((place, line), patterns)| {
            let patterns: Vec<_> = patterns.iter().map(|pattern| &pattern.id).collect();
            json!({ "file": place.file, "line": place.line, "kind": line.kind, "children": line.children, "patterns": patterns })
        });
        json!({
            "ranking": tools.collect::<Value>(),
            "lines": lines.collect::<Value>(),
            "error": self.error,
            "goal": self.goal,
            "fingerprint": analysis.bug.fingerprint,
            "known_outcomes": self.known,
            "warnings": analysis.warnings.iter().chain(&self.notes).chain(&self.warnings).collect::<Vec<_>>(),
        })
    }

    pub fn to_markdown(&self, analysis: &Analysis) -> String {
        let places = analysis.lines.iter().zip(analysis.bug.lines());
        let places: Vec<_> = places
            .map(|(place, line)| {
                format!("{}:{} ({})", escaped(&place.file), place.line, line.kind.as_deref().unwrap_or("no kind"))
            })
            .collect();
        let error = self.error.as_deref().map_or("none".into(), escaped);
        let mut text = format!("Faulty lines: {}. Error: {error}.\n\n", places.join(", "));
        text += "| # | Tool | Score | Kind | Error | Bonus |\n|--:|---|--:|--:|--:|--:|\n";
        for tool in &self.tools {
            let [kind, error, bonus] = tool.parts();
            text += &format!(
                "| {} | {} | {:.3} | {kind:.3} | {error:.3} | {bonus:.3} |\n",
                tool.place,
                escaped(&tool.name),
                tool.score
            );
        }
        text
    }
}

fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| "\\`*_[]<>|&~!$@#".contains(c).then_some('\\').into_iter().chain([c])).collect()
}
