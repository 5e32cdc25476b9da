# `go test` compares us with sealed fixtures. This asks the real Maestro again.
name: Conformance

on:
  schedule:
    - cron: "41 3 * * 2"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  maestro:
    runs-on: ubuntu-24.04
    # Debian has Chromium and ChromeDriver in one version, and Java 17, whose patterns the fixtures record.
    container: debian:12
    timeout-minutes: 45
    steps:
      - name: Install Java, Maven and Chromium
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends ca-certificates git make perl openjdk-17-jdk-headless maven npm chromium chromium-driver fonts-liberation
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Capturing the fixtures again gives the same bytes
        run: |
          make conformance-fixtures
          git diff --exit-code -- conformance/fixtures
      - name: Both parsers agree on odd values and on the examples
        if: ${{ !cancelled() }}
        run: |
          make conformance-parser
          make conformance-parser DIR=examples
      - name: Both script engines agree on libraries from npm
        if: ${{ !cancelled() }}
        run: make conformance-libraries
      - name: Both runners agree on Chromium
        if: ${{ !cancelled() }}
        run: make conformance-behaviour
      - name: The scenarios pass on a Selenium Grid
        if: ${{ !cancelled() }}
        run: make test-grid
