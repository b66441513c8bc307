# Fails a pull request that adds an allocation or breaks a `jitrr: forbid` rule.
# Copy it to .github/workflows/, and set the two variables.
name: jitrr
on: pull_request

env:
  # A project or a solution.
  PROJECT: src/Lib/Lib.csproj
  # A folder of this repository, or a feed of your own, with the .nupkg files that jitrr's scripts/package made.
  JITRR_SOURCE: tools/jitrr

# The last two are only for the upload.
permissions:
  contents: read
  actions: read
  security-events: write

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      # This is the pull request merged into its base, and the two parents.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false

      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 10.0.x

      - name: Install jitrr
        run: |
          dotnet tool install jitrr --source "$JITRR_SOURCE" --tool-path "$RUNNER_TEMP/jitrr"
          echo "$RUNNER_TEMP/jitrr" >> "$GITHUB_PATH"

      # The event's base.sha can be older than the first parent, and would blame this pull request for others' changes.
      - name: Compare with the base
        run: jitrr diff --against HEAD^1 "$PROJECT" --fail-on-new allocation -o "$RUNNER_TEMP/reports/diff"

      # Remove this step if the code has no rules, since that is an error.
      - name: Check the rules
        if: ${{ !cancelled() }}
        run: jitrr check "$PROJECT" -o "$RUNNER_TEMP/reports/check"

      # It has every finding. GitHub shows an uploaded one in the pull request only if its line was changed.
      - name: Write the summary
        if: ${{ !cancelled() }}
        run: |
          shopt -s nullglob
          cat /dev/null "$RUNNER_TEMP"/reports/*/summary.md >> "$GITHUB_STEP_SUMMARY"

      # A private repository needs a licence for code scanning. Without one, the steps above still decide.
      - name: Upload the new sites
        if: ${{ !cancelled() }}
        continue-on-error: true
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/reports/diff/diff.sarif
          category: jitrr-diff
