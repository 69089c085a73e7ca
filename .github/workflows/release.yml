name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, binary: weitag }
          - { os: macos-latest, target: aarch64-apple-darwin, binary: weitag }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, binary: weitag.exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: ${{ matrix.binary }}
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: |
          rustup toolchain install 1.95 --profile minimal --target "$TARGET"
          cargo +1.95 build --release --locked --target "$TARGET"
      - name: Tag the example posts
        run: |
          "target/$TARGET/release/$BINARY" tag examples/posts.csv -o tagged.xlsx
      - name: Pack
        run: |
          name="weitag-$GITHUB_REF_NAME-$TARGET"
          mkdir "$name" dist
          cp "target/$TARGET/release/$BINARY" README.md README.zh.md CHANGELOG.md LICENSE "$name"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$name.zip" "$name"; else tar czf "dist/$name.tar.gz" "$name"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/*

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum weitag-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" weitag-* SHA256SUMS --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
