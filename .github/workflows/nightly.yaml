name: Nightly

on:
  schedule:
    - cron: '17 2 * * *'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  long:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: faults
            maven: verify -Pfaults,postgres,runbook
          - name: recipes
            maven: verify -Precipes
          - name: upgrade
            maven: >-
              verify -Pupgrade -pl connector/e2e -am -Dit.test=UpgradeIT -Dtest=None
              -Dsurefire.failIfNoSpecifiedTests=false -Dfailsafe.failIfNoSpecifiedTests=false
          - name: model
            maven: >-
              test -Pmodel -pl connector/plugin -am -Dtest=ModelTest,ResyncModelTest
              -Dsurefire.failIfNoSpecifiedTests=false
          - name: fuzz-wal
            maven: test -Pfuzz -pl connector/core -am -DskipTests -Dfuzz.seconds=600
          - name: fuzz-data-files
            maven: >-
              test -Pfuzz -pl connector/core -am -DskipTests -Dfuzz.seconds=600
              -Dfuzz.target=DataFileFuzzer -Dfuzz.seeds=states
    uses: ./.github/workflows/debian.yaml
    with:
      name: ${{ matrix.name }}
      command: |
        export PATH=$PATH:$RUNNER_TEMP/tools/bin
        .ci/install-tools "$RUNNER_TEMP/tools"
        mvn --batch-mode --no-transfer-progress ${{ matrix.maven }}
      minutes: 300
