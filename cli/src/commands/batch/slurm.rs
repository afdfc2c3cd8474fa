//! Builds a Slurm job array script for sbatch. Slurm limits a script to 4 MB, so the jobs go in a separate file that
//! the script reads.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::files;
use crate::output::shell_line;

/// Writes the list of jobs into the folder `logs`, and returns the script that runs them. The array has at most
/// `most_tasks` tasks. If there are more jobs, each task runs several in turn.
pub fn script(jobs: &[&String], most_tasks: usize, logs: &Path) -> Result<String> {
    let logs = files::name(&std::path::absolute(logs)?);
    if jobs.is_empty() {
        bail!("no tool is planned for any bug, so there is no job to submit.");
    }
    if logs.contains(['"', '\\']) || logs.contains(char::is_control) {
        bail!(
            "{logs:?}: Slurm cannot write its logs to a folder with a quote or backslash in its path. Choose another --out."
        );
    }
    // The file is named by a hash of the jobs, so planning again cannot change the list of an array that is queued.
    let list = format!("{logs}/jobs-{:016x}.txt", BuildHasherDefault::<DefaultHasher>::default().hash_one(jobs));
    std::fs::create_dir_all(&logs).with_context(|| logs.clone())?;
    files::write(Path::new(&list), jobs.iter().flat_map(|job| [job, "\n"]).collect::<String>().as_bytes())?;
    let tasks = jobs.len().min(most_tasks);
    Ok(format!(
        r#"#!/bin/sh
#SBATCH --job-name=fixpick
#SBATCH --array=0-{last_task}
#SBATCH --open-mode=append
#SBATCH --output="{logs}/slurm-%a.log"
# Submitting it again resumes: a job skips the tools that have an outcome.
[ -n "$SLURM_ARRAY_TASK_ID" ] || {{ echo 'Submit this script with sbatch.' >&2; exit 2; }}
status=0 number=0
while IFS= read -r job <&3; do
  if [ $((number % {tasks})) -eq "$SLURM_ARRAY_TASK_ID" ]; then
    printf '\n%s\n' "$job"
    eval "$job" 3<&-
    code=$?
    [ $code -ne 130 ] || exit 130
    # Exit code 1 means that no patch passes, which is a result.
    [ $code -le 1 ] || status=$code
  fi
  number=$((number + 1))
done 3< {list} || exit 2
exit $status
"#,
        last_task = tasks - 1,
        logs = logs.replace('%', "%%"),
        list = shell_line(&[list])?,
    ))
}
