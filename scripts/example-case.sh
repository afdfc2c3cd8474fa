#!/usr/bin/env bash
# Writes the page's example case anew, by repairing public/examples/timetable.
set -euo pipefail
. "$(dirname "$0")/env.sh"
project=public/examples/timetable
cargo run --locked -p fixpick -- repair --project $project --report $project/issue.txt --budget 120 --case $project.case.json
