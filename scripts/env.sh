# shellcheck shell=bash
# Sourced by the other scripts. It changes to the repository root, puts the tools that setup.sh installs first on the
# PATH, and sets the compiler flags for wasm.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
export FIXPICK_TOOLS="${FIXPICK_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/fixpick-tools}"
export PATH="$FIXPICK_TOOLS/bin:$FIXPICK_TOOLS/rust/bin:$FIXPICK_TOOLS/trunk/bin:$FIXPICK_TOOLS/llvm/bin:$FIXPICK_TOOLS/gradle/bin:$FIXPICK_TOOLS/time/bin:$PATH:$HOME/.cargo/bin"
for llvm in /opt/homebrew/opt/llvm/bin /usr/local/opt/llvm/bin; do
  # Apple's own clang has no wasm target.
  if [ -d "$llvm" ]; then export CC_wasm32_unknown_unknown="$llvm/clang" AR_wasm32_unknown_unknown="$llvm/llvm-ar"; fi
done

# Remap paths, so that panic messages do not contain the builder's folders.
# Leptos's erase_components makes the page build several times faster.
cargo_home="${CARGO_HOME:-$HOME/.cargo}"
flags="--cfg erase_components --remap-path-prefix=${RUSTUP_HOME:-$HOME/.rustup}=rustup --remap-path-prefix=$FIXPICK_TOOLS=tools"
for sources in "$cargo_home"/registry/src/*; do
  flags="$flags --remap-path-prefix=$sources=crates"
  export CFLAGS_wasm32_unknown_unknown="-ffile-prefix-map=$sources=crates"
done
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="$flags"
