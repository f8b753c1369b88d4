# Runs a command in a checkout, as root on Debian 12, since .ci/install-tools calls apt-get.
name: On Debian

on:
  workflow_call:
    inputs:
      name:
        description: Names the Maven cache and the saved logs
        type: string
        required: true
      command:
        type: string
        required: true
      minutes:
        type: number
        required: true

permissions:
  contents: read

jobs:
  run:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      # Reaps the servers that the tests kill.
      options: --init
    timeout-minutes: ${{ inputs.minutes }}
    env:
      DEBIAN_FRONTEND: noninteractive
      LANG: C.UTF-8
    defaults:
      run:
        shell: bash
    steps:
      - name: Install the JDK, Maven and Git
        run: |
          apt-get update -qq
          apt-get install -qq -y --no-install-recommends \
            acl ca-certificates curl git maven openjdk-17-jdk-headless procps
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
        with:
          # The upgrade test builds the previous release from its commit.
          fetch-depth: 0
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: /root/.m2/repository
          key: maven-${{ inputs.name }}-${{ hashFiles('**/pom.xml') }}
          restore-keys: maven-${{ inputs.name }}-
      - name: Run
        env:
          COMMAND: ${{ inputs.command }}
        run: bash -euo pipefail -c "$COMMAND"
      - name: Save the reports, the servers' logs and the fuzzer's findings
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: ${{ inputs.name }}
          path: |
            connector/**/target/*-reports/
            connector/e2e/target/servers/**/*.log
            connector/core/target/fuzz/
