#!/usr/bin/env bash
# Regenerates the page's example case file, by running `fixpick repair` on public/examples/timetable.
set -euo pipefail
. "$(dirname "$0")/env.sh"
project=public/examples/timetable
cargo run --locked -p fixpick -- repair --project $project --report $project/issue.txt --budget 120 --case $project.case.json
