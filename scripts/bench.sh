#!/usr/bin/env bash
# Benchmarks the command line and the page. Needs 3 GB of disk.
# Argument: a large Java file to measure with [default: a generated one].
set -euo pipefail
file=${1:+$(realpath "$1")}
"$(dirname "$0")/setup.sh" --bench
. "$(dirname "$0")/env.sh"
cargo build --locked --release
scripts/build.sh
node scripts/bench/main.mjs "$file"
node scripts/bench/growth.mjs
