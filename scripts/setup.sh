#!/usr/bin/env bash
# Installs the tools that build the page. --tests adds those for the tests; --bench adds those and the benchmarks' too.
# It prefers ready-made packages and does not require root. If it cannot install a tool, it prints the command to run.
set -euo pipefail
. "$(dirname "$0")/env.sh"

TRUNK_VERSION=0.21.14
# The oldest Rust for which conda-forge has the wasm target. The compiler must be of the same version.
CONDA_RUST_VERSION=1.96.0
GRADLE_VERSION=9.3.1
BINDGEN_VERSION=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' app/Cargo.toml)

has() { command -v "$1" >/dev/null 2>&1; }
missing() {
  echo "Fixpick needs $1, and could not install it. Run this, then try again:" >&2
  echo "  $2" >&2
  exit 1
}
as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; elif has sudo && sudo -n true 2>/dev/null; then sudo -n "$@"; else return 1; fi
}
# Installs a system package. Arguments: its names for apt, dnf, pacman and Homebrew.
# shellcheck disable=SC2086
from_system() {
  if has apt-get; then as_root apt-get update -qq && as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $1 >/dev/null
  elif has dnf; then as_root dnf install -y -q $2
  elif has pacman; then as_root pacman -S --needed --noconfirm $3
  elif has brew; then brew install $4
  else return 1; fi
}
system_command() {
  if has dnf; then echo "sudo dnf install $2"; elif has pacman; then echo "sudo pacman -S $3"
  elif has apt-get; then echo "sudo apt-get install $1"; else echo "brew install $4"; fi
}
# Installs a system package, or exits with instructions. Arguments: a description, then the four names for from_system.
require() { local what=$1; shift; from_system "$@" || missing "$what" "$(system_command "$@")"; }
from_conda() {
  local folder=$1 client; shift
  for client in micromamba mamba conda; do
    if has "$client"; then "$client" create -q -y -p "$FIXPICK_TOOLS/$folder" -c conda-forge --override-channels "$@" >/dev/null; return; fi
  done
  return 1
}
# Installs a tool with cargo, as a debug build. That compiles much faster, and these tools still run in seconds.
from_cargo() { CARGO_PROFILE_DEV_DEBUG=false cargo install --debug --force --root "$FIXPICK_TOOLS" "$@"; }
has_wasm_target() { [ -d "$(rustc --print sysroot)/lib/rustlib/wasm32-unknown-unknown" ]; }
# Whether Gradle 8 or later is installed. Debian's package is from 2017, which is too old.
has_recent_gradle() { gradle --version 2>/dev/null | grep -E '^Gradle ([89]|[1-9][0-9])\.' >/dev/null; }
download_gradle() {
  mkdir -p "$FIXPICK_TOOLS" && (cd "$FIXPICK_TOOLS" &&
    curl -fsSLo gradle.zip "https://services.gradle.org/distributions/gradle-$GRADLE_VERSION-bin.zip" &&
    jar xf gradle.zip && rm -rf gradle gradle.zip && mv "gradle-$GRADLE_VERSION" gradle && chmod +x gradle/bin/gradle)
}
clang_targets_wasm() { "${CC_wasm32_unknown_unknown:-clang}" --print-targets 2>/dev/null | grep wasm32 >/dev/null; }

has cargo || missing "Rust 1.95 or later" "follow the one line at https://rustup.rs"
has cc || require "a C compiler" gcc gcc gcc gcc
has xz || require "xz" xz-utils xz xz xz
has npm || require "Node.js 20 or later" "nodejs npm" "nodejs npm" "nodejs npm" node
has_wasm_target || rustup target add wasm32-unknown-unknown ||
  { from_conda rust "rust=$CONDA_RUST_VERSION" "rust-std-wasm32-unknown-unknown=$CONDA_RUST_VERSION" && hash -r && has_wasm_target; } ||
  missing "Rust's wasm target" "rustup target add wasm32-unknown-unknown"
clang_targets_wasm || from_system "clang llvm" "clang llvm" "clang llvm" llvm || from_conda llvm clang llvm-tools ||
  missing "clang" "$(system_command "clang llvm" "clang llvm" "clang llvm" llvm)"
[ "$(trunk --version 2>/dev/null)" = "trunk $TRUNK_VERSION" ] || from_conda trunk "trunk=$TRUNK_VERSION" ||
  from_cargo trunk --version "$TRUNK_VERSION" --locked
[ "$(wasm-bindgen --version 2>/dev/null | cut -d' ' -f2)" = "$BINDGEN_VERSION" ] ||
  from_cargo wasm-bindgen-cli --version "$BINDGEN_VERSION" --no-default-features --bin wasm-bindgen
[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund
cargo fetch --locked

[ -n "${1:-}" ] || exit 0
{ cargo clippy --version && cargo fmt --version; } >/dev/null 2>&1 || rustup component add clippy rustfmt
has git || require "git" git git git git
javac -version >/dev/null 2>&1 || require "a JDK" default-jdk-headless java-latest-openjdk-devel jdk-openjdk openjdk
has mvn || require "Maven" maven maven maven maven
has_recent_gradle || from_conda gradle --no-deps "gradle=$GRADLE_VERSION" || download_gradle ||
  missing "Gradle 8 or later" "follow https://gradle.org/install"
has patch || require "patch" patch patch patch gpatch
has ant || require "Ant" ant ant ant ant
parallel --version 2>/dev/null | grep GNU >/dev/null || require "GNU parallel" parallel parallel parallel parallel
scripts/junit-classpath.sh >/dev/null || from_system junit4 junit junit "" 2>/dev/null ||
  mvn -q dependency:get -Dartifact=junit:junit:4.13.2 ||
  missing "JUnit 4" "export JUNIT_CLASSPATH=/path/to/junit4.jar:/path/to/hamcrest-core.jar"
[ -n "${CHROMIUM:-}" ] || has chromium || has chromium-browser || has google-chrome || npx playwright install chromium 2>/dev/null ||
  require "Chromium" chromium chromium chromium "--cask chromium"
[ -n "${FIREFOX:-}" ] || has firefox-esr || has firefox || [ -d /Applications/Firefox.app ] ||
  require "Firefox" firefox-esr firefox firefox "--cask firefox"

[ "$1" = --bench ] || exit 0
env time --version 2>&1 | grep GNU >/dev/null || from_system time time time "" || from_conda time time ||
  missing "GNU time" "$(system_command time time time gnu-time)"
