- id: ktw-why
  name: ktw why --diff
  description: Shows the recorded reasons that a commit touches. It never refuses the commit.
  entry: ktw why --diff --staged
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

- id: ktw-why-strict
  name: ktw why --diff --strict
  description: >-
    Refuses a commit that touches an active record, unless it updates that record
    or its message has the trailer "Ktw-Ack: ID".
  entry: ktw why --diff --staged --strict --message-file
  language: python
  always_run: true
  stages: [commit-msg]
  minimum_pre_commit_version: "3.2.0"
