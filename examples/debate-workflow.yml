# Copy to .github/workflows/debate.yml.
name: Debate

on: pull_request

permissions:
  contents: read
  pull-requests: write

# Two runs at once could each post a comment.
concurrency:
  group: debate-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/debate@main
