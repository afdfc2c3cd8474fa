# A tag such as v1.2.3 publishes the program for each platform, and the page as one file and on GitHub Pages.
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
        # The musl targets are linked statically, so the Linux programs run on any distribution.
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update && rustup default stable && rustup target add "$TARGET"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install -y musl-tools
          echo "CC=musl-gcc" >> "$GITHUB_ENV"
      - run: cargo build --locked --release --target "$TARGET" -p fixpick
      - name: Check that the tag names this version
        run: test "$("target/$TARGET/release/fixpick" --version)" = "fixpick ${GITHUB_REF_NAME#v}"
      - run: tar -czf "fixpick-$GITHUB_REF_NAME-$TARGET.tar.gz" LICENSE -C "target/$TARGET/release" fixpick
      - uses: actions/upload-artifact@v7
        with:
          name: release-${{ matrix.target }}
          path: fixpick-*.tar.gz
          if-no-files-found: error

  page:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update && rustup default stable
      - run: scripts/build.sh
      - run: cp dist/index.html "fixpick-$GITHUB_REF_NAME.html"
      - uses: actions/upload-artifact@v7
        with:
          name: release-page
          path: fixpick-*.html
          if-no-files-found: error
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  publish:
    needs: [program, page]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: release-*
          merge-multiple: true
      - run: sha256sum fixpick-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" fixpick-* SHA256SUMS --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  pages:
    needs: publish
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
