name: Test
on:
  push:
    branches: [main]
  pull_request:
  # Chrome and the libraries change without a commit.
  schedule:
    - cron: "23 4 * * 1"

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.system }} ${{ matrix.suite }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: ubuntu-latest
            suite: ""
          - system: macos-latest
            suite: ""
          - system: windows-latest
            suite: --windows
          - system: ubuntu-latest
            suite: --versions
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: "20"
      - run: python scripts/test.py ${{ matrix.suite }}
        env:
          # Each image has Chrome. Ubuntu's also has a Chromium that may not use its sandbox.
          OTTO_BROWSER: chrome
