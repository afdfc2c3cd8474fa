#!/usr/bin/env bash
# Fuzzes readers with libFuzzer on stable Rust, all at once: scripts/fuzz.sh [SECONDS] [READER...]
# Findings are saved in fuzz/artifacts. It needs a C++ compiler.
set -euo pipefail
cd "$(dirname "$0")/../fuzz"
seconds=${1:-600}
[ $# -gt 1 ] || set -- "$seconds" lines failures histories coverage links java diffs answers cases
host=$(rustc --print host-tuple)
RUSTFLAGS="--cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
  -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
  -Cllvm-args=-sanitizer-coverage-trace-compares" cargo build --release --target "$host"

mkdir -p artifacts corpus/{lines,failures,histories,coverage,links,java,diffs,answers,cases}
fixtures=../core/tests/fixtures
cp "$fixtures"/failures/* corpus/failures
cp "$fixtures"/formats/history-1.json corpus/histories
cp "$fixtures"/formats/{link,stored}-* corpus/links
cp "$fixtures"/formats/case-1.json corpus/cases
cp ../public/examples/*.java corpus/java
for seed in seeds/*; do name=$(basename "$seed"); cp "$seed" "corpus/${name%%-*}"; done

jobs=()
for reader in "${@:2}"; do
  FIXPICK_READER=$reader "target/$host/release/readers" "corpus/$reader" -max_total_time="$seconds" -timeout=30 -max_len=20000 \
    -artifact_prefix="artifacts/$reader-" >"artifacts/$reader.log" 2>&1 &
  jobs+=($!)
done
status=0
for job in "${jobs[@]}"; do wait "$job" || status=1; done
for reader in "${@:2}"; do echo "$reader: $(tail -n 1 "artifacts/$reader.log")"; done
exit $status
