#!/usr/bin/env bash
# The first step of action.yml. It downloads the released program that has this checkout's version, and puts it on the PATH.
# RELEASES_URL is the address of the repository's releases. The other variables are those of a GitHub runner.
set -euo pipefail
if command -v fixpick >/dev/null; then exit 0; fi

case "$RUNNER_OS $RUNNER_ARCH" in
  "Linux X64") target=x86_64-unknown-linux-musl ;;
  "Linux ARM64") target=aarch64-unknown-linux-musl ;;
  "macOS ARM64") target=aarch64-apple-darwin ;;
  *)
    echo "Fixpick has no released program for $RUNNER_OS on $RUNNER_ARCH. Install it with cargo in an earlier step." >&2
    exit 1
    ;;
esac
tag=v$(sed -n 's/^version = "\(.*\)"/\1/p' "$(dirname "$0")/../Cargo.toml")
archive=fixpick-$tag-$target.tar.gz

mkdir -p "$RUNNER_TEMP/fixpick"
cd "$RUNNER_TEMP/fixpick"
for file in "$archive" SHA256SUMS; do
  curl --fail --silent --show-error --location --retry 3 --output "$file" "$RELEASES_URL/download/$tag/$file"
done
if command -v sha256sum >/dev/null; then checksum=(sha256sum); else checksum=(shasum -a 256); fi
if ! grep --quiet --line-regexp --fixed-strings "$("${checksum[@]}" "$archive")" SHA256SUMS; then
  echo "$archive does not have the checksum that the release lists." >&2
  exit 1
fi
tar -xzf "$archive" fixpick
pwd >>"$GITHUB_PATH"
