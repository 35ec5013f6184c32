name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  zips:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends wine wine64 qemu-user
      - run: make test-release
      - uses: actions/upload-artifact@v4
        with:
          name: zips
          path: |
            dist/*.zip
            dist/*.tar.gz

  wine:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends wine wine64
      - run: make test-wine

  arm:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends qemu-user
      - run: make test-resolve test-arm

  # Each zip is played on its own system, which then makes and plays a bundle of its own.
  zips-at-home:
    needs: [zips, wheels]
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, target: windows, wheel: win_amd64 }
          - { os: ubuntu-24.04-arm, target: linux-arm64, wheel: manylinux*aarch64 }
          - { os: macos-latest, target: macos, wheel: macosx*arm64 }
          - { os: macos-15-intel, target: macos-intel, wheel: macosx*x86_64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: pip install "$(echo dist/*${{ matrix.wheel }}.whl)[bundle]" kaggle-environments==1.12.0
      - run: entrant check hive dist/entrant-hive-${{ matrix.target }}.zip --time 0.1
      - run: entrant check gomoku dist/entrant-gomoku-${{ matrix.target }}.zip --time 0.1
      - run: entrant bundle hive --target ${{ matrix.target }} -o own.zip
      - run: entrant check hive own.zip --time 0.1

  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install 'cibuildwheel>=3,<5'
      - run: cibuildwheel --output-dir dist
        env:
          # The stable ABI makes this one wheel serve every later Python.
          CIBW_BUILD: cp311-*
          CIBW_ARCHS: auto64
          CIBW_TEST_COMMAND: >-
            entrant match hive default random --games 2 --depth 2 &&
            entrant match gomoku default random --games 2 --depth 2
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl

  publish:
    if: github.ref_type == 'tag'
    needs: [zips, wheels, wine, arm, zips-at-home]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
