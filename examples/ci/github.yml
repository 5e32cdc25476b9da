# Copy this to .github/workflows/flows.yml. It checks the flows in .maestro, runs
# them in three shards, and merges the results into one report. On a pull request it
# also reports the selectors that the change broke, and runs the flows that it touches.
#
# Set the repository variable MAESTRO_TOOLS_URL to where you keep the linux-amd64 archive.
name: Flows

on: [push, pull_request]

permissions:
  contents: read

env:
  INSTALL: |
    mkdir "$RUNNER_TEMP/maestro-tools"
    curl --fail --silent --location "$MAESTRO_TOOLS_URL" | tar xz --strip-components 1 -C "$RUNNER_TEMP/maestro-tools"
    echo "$RUNNER_TEMP/maestro-tools" >> "$GITHUB_PATH"
  MAESTRO_TOOLS_URL: ${{ vars.MAESTRO_TOOLS_URL }}

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: bash -euo pipefail -c "$INSTALL"
      - run: maestro-ls check --format github .maestro

  # A quick first pass for a pull request. It can miss, so the whole suite runs too.
  changed:
    if: ${{ github.event_name == 'pull_request' }}
    runs-on: ubuntu-24.04
    steps:
      # The checkout is the merge of the pull request, whose first parent is its base.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
      - run: bash -euo pipefail -c "$INSTALL"
      - run: maestro-ls check --since HEAD~1 --format github .maestro
      - run: maestro-run test --only-changed=HEAD~1 .maestro
        env:
          MAESTRO_PASSWORD: ${{ secrets.TEST_PASSWORD }}

  run:
    needs: check
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
      - run: bash -euo pipefail -c "$INSTALL"
      # Start your app here, or let `--serve DIR` serve a static build.
      - run: maestro-run test --shard ${{ matrix.shard }}/3 --retries 1 --events results/shard-${{ matrix.shard }}.jsonl --test-output-dir results .maestro
        env:
          MAESTRO_PASSWORD: ${{ secrets.TEST_PASSWORD }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: results

  report:
    needs: run
    if: ${{ !cancelled() && needs.run.result != 'skipped' }}
    runs-on: ubuntu-24.04
    steps:
      - run: bash -euo pipefail -c "$INSTALL"
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: results
          merge-multiple: true
      - run: maestro-run report --format html --output report.html results/*.jsonl
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.html
