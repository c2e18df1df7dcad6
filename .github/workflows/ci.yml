name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # What is claimed: Debian on x64, with the oldest Node that is supported and the newest LTS.
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    # The suite installs Chromium, PHP and the database servers by their Debian names.
    container:
      image: node:${{ matrix.node }}-bookworm
      options: --init --shm-size=1g
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: bash .ci/run

  image:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: docker build --tag webscope .
      - run: docker run --rm --volume "$PWD/fixtures/laravel-vue:/project:ro" webscope run routes
