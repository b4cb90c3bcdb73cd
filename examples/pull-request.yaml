# A GitHub Actions workflow for the repository that holds your migrations. Copy it to
# .github/workflows/, and set the repository variables MILLRACE_REPOSITORY and MILLRACE_REF.
# The check needs no server and no secret.
name: Millrace
on:
  pull_request:
    paths: [pipeline.yaml, "migrations/**", "clickhouse/**"]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # for --base
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.MILLRACE_REPOSITORY }}
          ref: ${{ vars.MILLRACE_REF }}
          path: .millrace-tool
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
          cache: maven
      - name: Check that every ClickHouse column still gets its value
        run: >-
          .millrace-tool/millrace check pipeline.yaml --migrations migrations --sink clickhouse
          --base "origin/$GITHUB_BASE_REF" --fail-on warning
