name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
        env:
          # The runner has this one. Ubuntu's chromium is a snap, which cannot read the tests' files.
          CHROMIUM: google-chrome
      - name: Add the conformance summary to the job's page
        if: always() && hashFiles('build/stridecheck-report/summary.md') != ''
        run: cat build/stridecheck-report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - name: Upload the conformance report
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: stridecheck-report
          path: build/stridecheck-report/
