# The checks that need no data from outside the repository. .ci/run has the rest.
name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        module: [".", bench]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: ${{ matrix.module }}/go.mod
          cache-dependency-path: ${{ matrix.module }}/go.sum
      # The browser's tests use the runner's Chromium with its sandbox on, which needs user namespaces.
      - name: Let Chromium start its sandbox
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: go test ./...
        working-directory: ${{ matrix.module }}
      - run: go vet ./...
        working-directory: ${{ matrix.module }}
      - name: Read the linter's version from .ci/run
        id: linter
        run: |
          version=$(sed -n 's/^lint_version=//p' .ci/run)
          echo "version=v${version:?.ci/run sets no lint_version}" >>"$GITHUB_OUTPUT"
      - uses: golangci/golangci-lint-action@v9
        with:
          version: ${{ steps.linter.outputs.version }}
          working-directory: ${{ matrix.module }}
