//! Normalizes the spellings of bug names, and validates names that come from users and files.

use crate::error::{Result, bail};
use crate::text::excerpt;

const LONGEST_NAME: usize = 300;
const DEFECTS4J_PROJECTS: &str = "Chart Cli Closure Codec Collections Compress Csv Gson JacksonCore JacksonDatabind \
                                  JacksonXml Jsoup JxPath Lang Math Mockito Time";

/// Splits a bug name such as `Chart-1`, `Chart_1` or `chart 1` into its project and number.
fn project_and_number(name: &str) -> Option<(&str, &str)> {
    let (project, number) = name.rsplit_once(['-', '_', ' ', '–'])?;
    let project = project.trim_end_matches(['-', '_', ' ']);
    let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    (is_number && project.starts_with(char::is_alphabetic)).then_some((project, number))
}

/// Normalizes a bug's name to its id, so that `Chart-1` and `chart 1` both become `Chart_1`.
pub fn bug_id(name: &str) -> String {
    match project_and_number(name.trim()) {
        Some((project, number)) => {
            let known = DEFECTS4J_PROJECTS.split_whitespace().find(|known| known.eq_ignore_ascii_case(project));
            format!("{}_{number}", known.map_or_else(|| project.to_lowercase(), String::from))
        }
        None => name.trim().to_lowercase(),
    }
}

/// The project in a name like `Chart_1`, `owner__repo-123` or `owner__repo-0a1b2c`.
pub(super) fn project_of(name: &str) -> String {
    let id = bug_id(name);
    let of_repository = || id.rsplit_once('-').filter(|(project, _)| project.contains("__"));
    project_and_number(&id).or_else(of_repository).map_or("", |(project, _)| project).to_string()
}

/// Trims a name, and fails if it is empty, too long or has invalid characters. `what` is its kind, such as "tool".
pub(super) fn checked(what: &str, name: &str) -> Result<String> {
    match name.trim() {
        "" => bail!("the {what} has no name. Give it one."),
        name if name.len() > LONGEST_NAME => {
            bail!("the {what}'s name \"{}\" is over {LONGEST_NAME} bytes.", excerpt(name))
        }
        name if name.contains(char::REPLACEMENT_CHARACTER) => {
            bail!("the {what}'s name \"{}\" has letters that are not UTF-8. Save the file as UTF-8.", excerpt(name))
        }
        name if name.contains(char::is_control) => {
            bail!("the {what}'s name \"{}\" contains a line break or control character.", excerpt(name))
        }
        name => Ok(name.to_string()),
    }
}
