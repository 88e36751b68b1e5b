name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # zig links against glibc 2.28, so that the program also runs on systems older than the runner.
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, zig: true }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, zig: true }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-latest, target: x86_64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      ZIG: ${{ matrix.zig }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup update stable && rustup default stable && rustup target add "$TARGET"
      - run: pip install "maturin${ZIG:+[zig]}==1.16.0"
      - name: Build the wheel
        run: maturin build --release --target "$TARGET" --out dist ${ZIG:+--zig --compatibility manylinux_2_28}
      - name: Pack the same program as an archive
        run: scripts/archive "target/$TARGET/release/debate$SUFFIX" "$TARGET" "$GITHUB_REF_NAME" dist
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  github:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum debate* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes debate* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}

  pypi:
    needs: github
    # Set this variable once PyPI lists this workflow as a trusted publisher of debate-cli.
    if: vars.PUBLISH_TO_PYPI == 'true'
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: mkdir dist && mv ./*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
