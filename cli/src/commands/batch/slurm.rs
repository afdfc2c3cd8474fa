//! Jobs as one script for sbatch.

use std::path::Path;

use anyhow::{Result, bail};

use crate::files;

/// An array has at most `most_tasks` tasks, so each runs its share of the jobs in turn.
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
    let tasks = jobs.len().min(most_tasks);
    let mut script = format!(
        "#!/bin/sh\n\
         #SBATCH --job-name=fixpick\n\
         #SBATCH --array=0-{}\n\
         #SBATCH --open-mode=append\n\
         #SBATCH --output=\"{}/slurm-%a.log\"\n\
         # Submitting it again resumes: a job skips the tools that have an outcome.\n\
         status=0\n\
         # Exit code 1 means that no patch passes, which is a result.\n\
         job() {{ printf '\\n%s\\n' \"$*\"; \"$@\"; code=$?; [ $code -ne 130 ] || exit 130; [ $code -le 1 ] || status=$code; }}\n\
         case $SLURM_ARRAY_TASK_ID in\n",
        tasks - 1,
        logs.replace('%', "%%")
    );
    for task in 0..tasks {
        script += &format!("{task})\n");
        script.extend(jobs.iter().skip(task).step_by(tasks).map(|job| format!("  job {job}\n")));
        script += "  ;;\n";
    }
    Ok(script + "*) echo 'Submit this script with sbatch.' >&2; status=2 ;;\nesac\nexit $status\n")
}
