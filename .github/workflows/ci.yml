name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - uses: actions/cache@v4
        with:
          path: ~/.cache/agent-board-test-tools
          key: test-tools-${{ runner.os }}-${{ hashFiles('.ci/install.d/*') }}
      - name: Allow user namespaces, for Codex's sandbox and the tests' private network
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # Each release of Python removes something. This leaves out the tests that drive a real program.
  newest-python:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.x"
      - run: python -m venv "$RUNNER_TEMP/venv" && "$RUNNER_TEMP/venv/bin/pip" install ".[test]"
      - run: env -u CI "$RUNNER_TEMP/venv/bin/pytest" -n auto --ignore tests/real --basetemp /tmp/t

  # This job has not run yet. It leaves out the tests that drive a real program.
  macos:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m venv "$RUNNER_TEMP/venv" && "$RUNNER_TEMP/venv/bin/pip" install ".[test]"
      # Without CI, a test that needs Linux skips. The path is short for the sake of sockets.
      - run: env -u CI "$RUNNER_TEMP/venv/bin/pytest" -n auto --ignore tests/real --basetemp /tmp/t
