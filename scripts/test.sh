#!/usr/bin/env bash
# Sets up, then runs every lint and test that needs no outside data.
set -euo pipefail
"$(dirname "$0")/setup.sh" --tests
. "$(dirname "$0")/env.sh"
JUNIT_CLASSPATH=$(scripts/junit-classpath.sh)
export JUNIT_CLASSPATH

cargo fmt --all --check
cargo clippy --locked --all-targets -- -D warnings
cargo clippy --locked --target wasm32-unknown-unknown -p fixpick-core -p fixpick-app -- -D warnings
cargo fmt --manifest-path fuzz/Cargo.toml --check
cargo clippy --locked --manifest-path fuzz/Cargo.toml -- -D warnings
npx eslint .
npx tsc
scripts/lint-java.sh
# Much of the page's build uses only one core, so it runs in the background beside the Rust tests.
scripts/build.sh &
page=$!
# Build the program together with the tests. Built alone, it would enable different features of its dependencies, and
# so compile them a second time.
cargo build --locked --tests --bin fixpick
cargo test --locked
wait $page
npx playwright test
