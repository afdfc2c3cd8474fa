#!/usr/bin/env bash
# Measures the command line and the page. It takes a large Java file, or makes one up. Needs 3 GB of disk.
set -euo pipefail
file=${1:+$(realpath "$1")}
"$(dirname "$0")/setup.sh" --bench
. "$(dirname "$0")/env.sh"
cargo build --locked --release
scripts/build.sh
node scripts/bench/main.mjs "$file"
node scripts/bench/growth.mjs
