# `--fail-on never` lets a debate with an open blocker be committed for review. CI holds the merge.
- id: debate-check
  name: debate check
  description: Fails on a malformed or unfinished debate, and on one whose proposal has changed.
  entry: scripts/pre-commit-hook check
  args: [--fail-on, never]
  language: script
  types: [text]
  require_serial: true

- id: debate-check-installed
  name: debate check
  description: The same, with the `debate` on your PATH.
  entry: debate check
  args: [--fail-on, never]
  language: system
  types: [text]
  require_serial: true
