name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    uses: ./.github/workflows/debian.yaml
    with:
      name: checks
      command: .ci/run
      minutes: 60
