name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      # Chromium's sandbox needs user namespaces, which Ubuntu 24.04 denies to the runner's copy.
      - name: Let Chromium start its sandbox
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
