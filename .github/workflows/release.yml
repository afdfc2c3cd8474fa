# A tag such as v1.2.3 publishes the program for each platform, and the page as one file.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  program:
    strategy:
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup default stable
      - run: cargo build --locked --release -p fixpick
      - name: Check that the tag names this version
        run: test "$(target/release/fixpick --version)" = "fixpick ${GITHUB_REF_NAME#v}"
      - run: tar -czf "fixpick-$GITHUB_REF_NAME-$(rustc --print host-tuple).tar.gz" LICENSE -C target/release fixpick
      - uses: actions/upload-artifact@v4
        with:
          name: program-${{ matrix.os }}
          path: fixpick-*.tar.gz
          if-no-files-found: error

  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup default stable
      - run: scripts/build.sh
      - run: cp dist/index.html "fixpick-$GITHUB_REF_NAME.html"
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: fixpick-*.html
          if-no-files-found: error

  publish:
    needs: [program, page]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum fixpick-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" fixpick-* SHA256SUMS --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
