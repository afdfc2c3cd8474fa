//! `fixpick batch`: plans and jobs for many bugs.

use crate::support::shop::*;
use crate::support::tools::*;
use crate::support::*;

#[test]
fn jobs_run_under_gnu_parallel_and_their_histories_merge() {
    let folder = fake_shop();
    folder.sh(r#"cp -R shop "it's a shop" && cp -R shop 'till $HOME'"#);
    folder.edit(&format!("till $HOME/{INVOICE}"), "return net;", "return tax;");
    folder.write(
        "bugs.csv",
        format!("bug,project,file,lines\nShop_1,it's a shop,{INVOICE},16\nTill_1,till $HOME,{INVOICE},16\n"),
    );
    let tools = [("Idle", json!({ "command": ["true"] })), ("Mends", script(FIX))];
    folder.write("tools.toml", tools_toml(json!({ "test": CHECK }), &tools));

    let jobs = folder.run("batch bugs.csv --tools tools.toml --out jobs --per-tool").stdout;
    assert_eq!(jobs.lines().count(), 4);
    folder.write("jobs.txt", jobs);
    // GNU parallel exits with the number of jobs that failed: here, those that found no patch.
    folder.sh_exiting(3, "parallel --plain --jobs 2 < jobs.txt");
    folder.run("history import jobs -o mine.json");
    assert_eq!(
        folder.attempts("mine.json"),
        ["Shop_1 Idle failed", "Shop_1 Mends plausible", "Till_1 Idle failed", "Till_1 Mends failed"]
    );
}

#[test]
fn rows_of_a_manifest_gather_into_bugs_that_are_planned_as_plan_does() {
    let folder = Folder::new();
    folder.write("Till.java", CART.replace("Cart", "Till"));
    folder.write(
        "bugs.csv",
        "bug,file,lines,test_errors\nA_1,Cart.java,4,NullPointerException\nA_2,Cart.java,6,\nA_1,Till.java,5,\n",
    );
    let steps = |bug: &str| folder.json(&format!("plan {bug} --budget 3"))["steps"].take();
    assert_like(
        &folder.json("batch bugs.csv --budget 3")["bugs"],
        json!([
            { "bug": "A_1", "steps": steps("Cart.java:4 Till.java:5 --error NullPointerException") },
            { "bug": "A_2", "steps": steps("Cart.java:6") },
        ]),
    );
}

#[test]
fn a_slurm_script_keeps_to_the_array_size_and_its_seeded_jobs_merge_as_repetitions() {
    let folder = fake_shop();
    folder.write("bugs.csv", format!("bug,project,file,lines,test,notes\nShop_1,shop,{INVOICE},16,{CHECK},mine\n"));
    folder.write(
        "tools.toml",
        tools_toml(json!({}), &[("Lucky", script(&format!("[ {{seed}} = 2 ] || exit 0; {FIX}")))]),
    );

    let output = folder.run("batch bugs.csv --tools tools.toml --out jobs --seeds 1,2,3 --slurm --max-array-size 2");
    assert_contains(&output.stderr, "\"notes\" is ignored");
    assert_contains(&output.stdout, "#SBATCH --array=0-1\n");
    assert_lacks(&output.stdout, "--seed=1");
    assert_eq!(folder.sh("cat jobs/jobs-*.txt").stdout.lines().count(), 3);
    folder.write("array.sh", output.stdout);
    folder.sh("SLURM_ARRAY_TASK_ID=0 sh array.sh && SLURM_ARRAY_TASK_ID=1 sh array.sh");

    assert_like(
        &folder.json("history import jobs --origin pilot -o mine.json"),
        json!({ "added": 3, "conflicts": [] }),
    );
    assert_like(
        &folder.json("history show mine.json"),
        json!({
            "origins": [{ "origin": "pilot", "attempts": 3 }],
            "attempts": [
                { "seed": "1", "outcome": "failed", "reason": "found no patch" },
                { "seed": "2", "outcome": "plausible", "reason": "" },
                { "seed": "3", "outcome": "failed", "reason": "found no patch" },
            ],
        }),
    );
}
