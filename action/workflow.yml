name: tfsight
on: pull_request
permissions:
  contents: read
  pull-requests: write
# A slow run for an older commit would otherwise overwrite the newer comment.
concurrency:
  group: tfsight-${{ github.ref }}
  cancel-in-progress: true
jobs:
  tfsight:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: OWNER/tfsight@COMMIT
        with:
          fail-on-destroy: false
