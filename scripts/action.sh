#!/usr/bin/env bash
# The main step of action.yml. It prints annotations, and writes the job summary.
# The build has already failed the job, so this exits 0 whatever Fixpick finds.
set -uo pipefail

has_commit() { git -C "$INPUT_PROJECT" rev-parse --verify --quiet --end-of-options "$1^{commit}" >/dev/null; }

# A checkout is usually one commit deep, so the base has to be fetched.
base_commit() {
  local depth=()
  if has_commit "$INPUT_SINCE"; then echo "$INPUT_SINCE"; return; fi
  if [ "$(git -C "$INPUT_PROJECT" rev-parse --is-shallow-repository)" = true ]; then depth=(--depth=1); fi
  git -C "$INPUT_PROJECT" fetch --quiet --no-tags ${depth[@]+"${depth[@]}"} --end-of-options origin "$INPUT_SINCE" &&
    git -C "$INPUT_PROJECT" rev-parse FETCH_HEAD
}

arguments=("--project=$INPUT_PROJECT")
if [ -n "$INPUT_SINCE" ] && base=$(base_commit); then arguments+=("--since=$base"); fi
read -ra build_arguments <<<"${INPUT_BUILD_ARGUMENTS//$'\n'/ }"
arguments+=(-- ${build_arguments[@]+"${build_arguments[@]}"})

if ! fixpick locate --format github "${arguments[@]}"; then
  echo "Fixpick found no failing test to explain. This step's log says why." >>"$GITHUB_STEP_SUMMARY"
  exit 0
fi
# The tests' results now come from the cache.
command=(locate)
if [ "$INPUT_REPAIR_SECONDS" != 0 ]; then command=(repair "--budget=$INPUT_REPAIR_SECONDS"); fi
fixpick "${command[@]}" --format markdown "${arguments[@]}" >>"$GITHUB_STEP_SUMMARY"
exit 0
