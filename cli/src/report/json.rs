//! Builds the JSON that `locate` and `repair` share, and limits its size. The keys are a stable interface.

use fixpick_engine::{Group, Report};
use serde_json::{Map, Value, json};

use super::{tables, words};

/// The most suspicious lines that a list holds, unless the user gives `--full` or `locate --top`.
pub const MOST_LINES: usize = 100;
const MOST_BYTES: usize = 19_000;
const LONGEST_MESSAGE: usize = 500;

/// The steps for shortening oversized JSON, in order. Each names some lists and the fewest entries that they keep. The
/// path `a/b` means the list `b` in each entry of `a`.
const CUTS: [(&[&str], usize); 9] = [
    (&["lines", "groups/lines"], 10),
    (&["groups/lines"], 3),
    (&["failures"], 10),
    (&["groups/lines"], 1),
    (&["groups/targets", "causes/targets", "patches/targets"], 3),
    (&["causes/hunks", "next"], 3),
    (&["lines", "failures"], 5),
    (&["already_red", "flaky", "targets", "mended", "broken_tests"], 10),
    (&["groups/targets", "causes/targets", "patches/targets", "causes/hunks"], 1),
];

/// The JSON for the failures, groups and suspicious lines, with at most `most_lines` lines in each list. `more` returns
/// extra keys for a group.
pub fn of_diagnosis(report: &Report, most_lines: usize, more: impl Fn(&Group) -> Value) -> Value {
    let group = |group: &Group| {
        let mut value = more(group);
        value["targets"] = json!(group.bug.targets);
        value["lines"] = json!(tables::first(&group.bug.lines, most_lines));
        value
    };
    json!({
        "failures": report.failed_tests(),
        "lines": report.lines(most_lines),
        "groups": report.groups.iter().map(group).collect::<Value>(),
        "warnings": report.warnings,
    })
}

fn lists_at<'a>(value: &'a mut Value, path: &str) -> Vec<&'a mut Vec<Value>> {
    let (key, rest) = path.split_once('/').map_or((path, None), |(key, rest)| (key, Some(rest)));
    match (value.get_mut(key).and_then(Value::as_array_mut), rest) {
        (Some(list), Some(rest)) => list.iter_mut().flat_map(|entry| lists_at(entry, rest)).collect(),
        (list, _) => list.into_iter().collect(),
    }
}

/// Shortens the lists in `value` until it is small enough for a coding agent to read. The added key `truncated` gives
/// the original length of each shortened list. `line_count` is the total number of suspicious lines, since `value`
/// already holds only the first [`MOST_LINES`].
pub fn bounded(mut value: Value, line_count: usize) -> Value {
    for failure in lists_at(&mut value, "failures").into_iter().flatten() {
        failure["message"] = words::cut_to(LONGEST_MESSAGE, failure["message"].as_str().unwrap_or_default()).into();
    }
    let mut truncated = Map::new();
    if line_count > MOST_LINES {
        truncated.insert("lines".into(), line_count.into());
    }
    let is_too_large = |value: &Value| serde_json::to_vec_pretty(value).is_ok_and(|bytes| bytes.len() > MOST_BYTES);
    for (paths, fewest) in CUTS {
        let longest =
            |value: &mut Value, path: &str| lists_at(value, path).iter().map(|list| list.len()).max().unwrap_or(0);
        let mut most = paths.iter().map(|path| longest(&mut value, path)).max().unwrap_or(0);
        while most > fewest && is_too_large(&value) {
            most = fewest.max(most / 2);
            for path in paths {
                let length = longest(&mut value, path);
                if length > most {
                    truncated.entry(*path).or_insert(length.into());
                    lists_at(&mut value, path).into_iter().for_each(|list| list.truncate(most));
                }
            }
        }
    }
    value["truncated"] = truncated.into();
    value
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_report_loses_lines_before_failures_and_names_what_it_lost() {
        let list = |count: usize, length: usize| json!(vec![json!({ "message": "x".repeat(length) }); count]);
        let of = |failures| json!({ "lines": list(100, 300), "failures": list(failures, 100), "groups": [{ "lines": list(100, 300) }] });
        let lengths = |value: &Value| ["lines", "failures"].map(|key| value[key].as_array().unwrap().len());

        let few = bounded(of(20), 5_000);
        assert_eq!((lengths(&few), &few["truncated"]), ([12, 20], &json!({ "lines": 5_000, "groups/lines": 100 })));
        let many = bounded(of(900), 100);
        assert_eq!((lengths(&many), &many["truncated"]["failures"]), ([10, 56], &json!(900)));
        assert!(serde_json::to_vec_pretty(&many).unwrap().len() < 20_000);
        assert_eq!(bounded(json!({ "lines": list(3, 1) }), 3)["truncated"], json!({}));
    }
}
