# promtool tests for config/prometheus-alerts.yaml. A test that selects all of ALERTS also shows
# that every other alert is silent.
rule_files:
  - ../config/prometheus-alerts.yaml
evaluation_interval: 1m

tests:
  - name: a healthy connector raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="iotdb-wal"}', values: 1x130}
      - &class {series: 'kafka_connect_connector_class{connector="c",class="io.iotdbwal.connect.IoTDBWalSourceConnector"}', values: 1x130}
      - &task {series: 'iotdb_wal_regions{connector="c",node="1",task="0"}', values: 1x300}
      - {series: 'kafka_connect_connector_status{connector="c",status="running"}', values: 1x130}
      - {series: 'kafka_connect_task_status{connector="c",task="0",status="running"}', values: 1x130}
      - &noIndexGap {series: &indexGap 'subscription_consensus_wal_gap{connector="c",node="1",region="r"}', values: 0x300}
      - &noFileGap {series: &fileGap 'subscription_consensus_wal_file_gap{connector="c",node="1",region="r"}', values: 0x300}
      - {series: &unproven 'iotdb_wal_unproven_files{connector="c",node="1",region="r"}', values: 0x130}
      - {series: &stalled 'iotdb_wal_seconds_stalled{connector="c",node="1",region="r"}', values: 2x130}
      - {series: &behind 'iotdb_wal_bytes_behind{connector="c",node="1",region="r"}', values: 0+1000x130}
      - {series: &unlogged 'iotdb_wal_unlogged_changes{connector="c",node="1",region="r"}', values: 0x130}
      - {series: &blocked 'iotdb_wal_resync_seconds_blocked{connector="c",node="1",region="r"}', values: 0x130}
      - {series: &partly 'iotdb_wal_partly_repaired_gaps{connector="c",node="1",region="r"}', values: 0x130}
      - {series: &bytes 'iotdb_wal_slot_bytes{connector="c",node="1"}', values: 10x130}
      - {series: &headroom 'iotdb_wal_slot_headroom_bytes{connector="c",node="1"}', values: 990x130}
      - &limit {series: 'iotdb_wal_slot_limit_bytes{connector="c",node="1"}', values: 1000x130}
      - {series: &linkFailures 'iotdb_wal_link_failures{connector="c",node="1"}', values: 0x130}
      - {series: &connected 'iotdb_wal_connected{connector="c",node="1",task="0"}', values: 0 1x129}
      - {series: &open 'iotdb_wal_open_gaps{connector="c",node="1",region="r"}', values: 0x130}
      - {series: &foundAt 'iotdb_wal_last_gap_timestamp_seconds{connector="c",node="1",region="r"}', values: 0x130}
      - {series: &late 'iotdb_wal_seconds_behind{connector="c",node="1",region="r"}', values: 1x130}
      - {series: &evicted 'iotdb_wal_slot_evicted_files{connector="c",node="1"}', values: 0x130}
      - {series: &pins 'iotdb_wal_slot_pins{connector="c",node="1"}', values: 1x130}
    promql_expr_test:
      - {expr: &ever 'count by (alertname) (last_over_time(ALERTS{alertstate="firing"}[1d]))', eval_time: 130m, exp_samples: []}

  # Workers of release 0.1, which have the counters alone.

  - name: a skipped file pages for an hour, warns until the counters are reset, and pages again
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - {series: *fileGap, values: 0x9 5x89 0x4 1x20}
    alert_rule_test:
      - alertname: IoTDBWalGap
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, connector: c, node: "1", region: r, gap_level: "5"}
            exp_annotations:
              summary: "New gap in r: Kafka and IoTDB may differ"
              description: &gapAdvice iotdb-wal status says what was lost. Under snapshot.mode=when_needed most gaps repair themselves. Otherwise run iotdb-wal resync.
              runbook_url: docs/runbook.md#iotdbwalgap
    promql_expr_test:
      - {expr: &firing 'count by (alertname) (ALERTS{alertstate="firing"})', eval_time: 9m, exp_samples: []}
      - {expr: *firing, eval_time: 65m, exp_samples: [&gap {labels: '{alertname="IoTDBWalGap"}', value: 1}]}
      - {expr: *firing, eval_time: 75m, exp_samples: [&unresolved {labels: '{alertname="IoTDBWalGapUnresolved"}', value: 1}]}
      - {expr: *firing, eval_time: 101m, exp_samples: []}
      - {expr: *firing, eval_time: 106m, exp_samples: [*gap]}

  - name: IoTDB's own gauges of the same names raise nothing, and hide nothing
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - {series: *fileGap, values: 0x89 1x9}
      - {series: 'subscription_consensus_wal_gap{job="iotdb",name="sub",region="DataRegion[1]"}', values: 0x9 7x90}
      - {series: 'subscription_consensus_wal_file_gap{job="iotdb",name="sub",region="DataRegion[1]"}', values: 0x9 1x90}
    promql_expr_test:
      - {expr: *ever, eval_time: 89m, exp_samples: []}
      - {expr: *firing, eval_time: 95m, exp_samples: [*gap]}

  - name: lost search indexes alone page too
    interval: 1m
    input_series: [*task, *noFileGap, {series: *indexGap, values: 0x9 12x9}]
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: [*gap]}

  - name: a series that starts above zero pages
    interval: 1m
    input_series: [*task, *noIndexGap, {series: *fileGap, values: _x10 1x9}]
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: [*gap]}

  - name: a gap found at the end of a long outage pages
    interval: 1m
    input_series: [*task, *noIndexGap, {series: *fileGap, values: 1x79 stale _x119 2x9}]
    promql_expr_test:
      - {expr: *firing, eval_time: 201m, exp_samples: [*gap]}

  - name: an old gap does not page again after an outage and a move to another worker
    interval: 1m
    input_series:
      - *task
      - {series: 'subscription_consensus_wal_gap{connector="c",node="1",region="r",instance="a"}', values: 3x79 stale}
      - {series: 'subscription_consensus_wal_file_gap{connector="c",node="1",region="r",instance="a"}', values: 1x79 stale}
      - {series: 'subscription_consensus_wal_gap{connector="c",node="1",region="r",instance="b"}', values: _x200 3x79}
      - {series: 'subscription_consensus_wal_file_gap{connector="c",node="1",region="r",instance="b"}', values: _x200 1x79}
    promql_expr_test:
      - {expr: *firing, eval_time: 201m, exp_samples: [*unresolved]}
      - {expr: *firing, eval_time: 265m, exp_samples: [*unresolved]}

  - name: the page outlasts a task that fails and takes its gauges along
    interval: 1m
    input_series: [*task, *noIndexGap, {series: *fileGap, values: 0x9 1 stale}]
    promql_expr_test:
      - {expr: *firing, eval_time: 30m, exp_samples: [*gap]}

  - name: a gap during a reset pages though the counters only fall, and a second one is an alert of its own
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - {series: *fileGap, values: 43x99 6x9 7x9}
    promql_expr_test:
      - {expr: *firing, eval_time: 99m, exp_samples: [*unresolved]}
      - {expr: &pages 'count by (found_at, gap_level) (ALERTS{alertname="IoTDBWalGap",alertstate="firing"})', eval_time: 100m, exp_samples: [{labels: '{gap_level="6"}', value: 1}]}
      - {expr: *pages, eval_time: 110m, exp_samples: [{labels: '{gap_level="7"}', value: 1}]}

  # Workers that give each gap a timestamp. The tests' clock starts at 0, so 600 is minute 10.

  - name: an open gap pages for an hour, and then warns until it is acknowledged
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - {series: *fileGap, values: 0x9 1x110}
      - {series: *foundAt, values: 0x9 600x110}
      - {series: *open, values: 0x9 1x89 0x20}
      - &nonePartly {series: *partly, values: 0x300}
    external_labels: {wal_docs_url: "http://127.0.0.1/manual"}
    alert_rule_test:
      - alertname: IoTDBWalGap
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, connector: c, node: "1", region: r, found_at: "600"}
            exp_annotations:
              summary: "New gap in r: Kafka and IoTDB may differ"
              description: *gapAdvice
              runbook_url: http://127.0.0.1/manual/runbook.md#iotdbwalgap
    promql_expr_test:
      - {expr: *ever, eval_time: 9m, exp_samples: []}
      - {expr: *firing, eval_time: 69m, exp_samples: [*gap]}
      - {expr: *firing, eval_time: 70m, exp_samples: [*unresolved]}
      - {expr: *firing, eval_time: 99m, exp_samples: [*unresolved]}
      - {expr: *firing, eval_time: 100m, exp_samples: []}

  - name: a repaired or acknowledged gap stops paging, though the counters stay
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - *nonePartly
      - {series: *fileGap, values: 0x9 1x110}
      - {series: *foundAt, values: 0x9 600x110}
      - {series: *open, values: 0x9 1x9 0x100}
    promql_expr_test:
      - {expr: *firing, eval_time: 19m, exp_samples: [*gap]}
      - {expr: *firing, eval_time: 20m, exp_samples: []}
      - {expr: &lastHour 'count by (alertname) (last_over_time(ALERTS[1h]))', eval_time: 80m, exp_samples: []}
      - {expr: *lastHour, eval_time: 120m, exp_samples: []}

  - name: a partly repaired gap stops paging, and warns until it is acknowledged
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - {series: *fileGap, values: 0x9 1x110}
      - {series: *foundAt, values: 0x9 600x110}
      - {series: *open, values: 0x9 1x89 0x20}
      - {series: *partly, values: 0x19 1x79 0x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 19m, exp_samples: [*gap]}
      - {expr: *firing, eval_time: 20m, exp_samples: [&rowsOnly {labels: '{alertname="IoTDBWalGapPartlyRepaired"}', value: 1}]}
      - {expr: *firing, eval_time: 99m, exp_samples: [*rowsOnly]}
      - {expr: *firing, eval_time: 100m, exp_samples: []}

  - name: a second gap within the hour is an alert of its own, with an hour of its own
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - *nonePartly
      - {series: *fileGap, values: 0x9 1x19 2x70}
      - {series: *foundAt, values: 0x9 600x19 1800x70}
      - {series: *open, values: 0x9 1x19 2x70}
    promql_expr_test:
      - {expr: *pages, eval_time: 29m, exp_samples: [{labels: '{found_at="600"}', value: 1}]}
      - {expr: *pages, eval_time: 30m, exp_samples: [{labels: '{found_at="1800"}', value: 1}]}
      - {expr: *pages, eval_time: 89m, exp_samples: [{labels: '{found_at="1800"}', value: 1}]}
      - {expr: *firing, eval_time: 90m, exp_samples: [*unresolved]}

  - name: a gap pages though a reset and an ack leave every count as it was
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - *nonePartly
      - {series: *fileGap, values: 1x120}
      - {series: *foundAt, values: 30x99 6000x20}
      - {series: *open, values: 1x120}
    promql_expr_test:
      - {expr: *firing, eval_time: 99m, exp_samples: [*unresolved]}
      - {expr: *pages, eval_time: 100m, exp_samples: [{labels: '{found_at="6000"}', value: 1}]}
      - {expr: *pages, eval_time: 120m, exp_samples: [{labels: '{found_at="6000"}', value: 1}]}

  - name: a reset of the counters neither closes a gap nor pages
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - *nonePartly
      - {series: *fileGap, values: 5x79 2x9 0x30}
      - {series: *foundAt, values: 30x120}
      - {series: *open, values: 1x120}
    promql_expr_test:
      - {expr: *firing, eval_time: 80m, exp_samples: [*unresolved]}
      - {expr: *firing, eval_time: 120m, exp_samples: [*unresolved]}

  - name: a gap that repaired itself between two scrapes pages for two minutes
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - *nonePartly
      - {series: *fileGap, values: 0x9 1x30}
      - {series: *foundAt, values: 0x9 590x30}
      - {series: *open, values: 0x40}
    promql_expr_test:
      - {expr: *pages, eval_time: 10m, exp_samples: [{labels: '{found_at="590"}', value: 1}]}
      - {expr: *pages, eval_time: 11m, exp_samples: [{labels: '{found_at="590"}', value: 1}]}
      - {expr: *firing, eval_time: 12m, exp_samples: []}

  - name: so does one that was repaired before its region's first scrape
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - *nonePartly
      - {series: *fileGap, values: _x100 1x9}
      - {series: *foundAt, values: _x100 5990x9}
      - {series: *open, values: _x100 0x9}
    promql_expr_test:
      - {expr: *pages, eval_time: 100m, exp_samples: [{labels: '{found_at="5990"}', value: 1}]}
      - {expr: *pages, eval_time: 101m, exp_samples: [{labels: '{found_at="5990"}', value: 1}]}
      - {expr: *firing, eval_time: 102m, exp_samples: []}

  - name: a Prometheus with no history does not page for a gap that was repaired long ago
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - *nonePartly
      - {series: *fileGap, values: _x100 1x9}
      - {series: *foundAt, values: _x100 600x9}
      - {series: *open, values: _x100 0x9}
    promql_expr_test:
      - {expr: *ever, eval_time: 109m, exp_samples: []}

  - name: a gap pages at the end of an outage, also if it was found hours before it could be scraped
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - *nonePartly
      - {series: *fileGap, values: 0x9 stale _x189 1x70}
      - {series: *foundAt, values: 0x9 stale _x189 900x70}
      - {series: *open, values: 0x9 stale _x189 1x70}
    promql_expr_test:
      - {expr: *ever, eval_time: 199m, exp_samples: []}
      - {expr: *pages, eval_time: 200m, exp_samples: [{labels: '{found_at="900"}', value: 1}]}
      - {expr: *pages, eval_time: 259m, exp_samples: [{labels: '{found_at="900"}', value: 1}]}
      - {expr: *firing, eval_time: 260m, exp_samples: [*unresolved]}

  - name: a gap that failed the task pages for its hour, though it was scraped once, between two evaluations
    interval: 20s
    input_series:
      - *task
      - {series: *indexGap, values: 0x31 stale}
      - {series: *fileGap, values: 0x30 1 stale}
      - {series: *foundAt, values: 0x30 610 stale}
      - {series: *open, values: 0x30 1 stale}
      - {series: *partly, values: 0x31 stale}
    promql_expr_test:
      - {expr: *ever, eval_time: 10m, exp_samples: []}
      - {expr: *pages, eval_time: 11m, exp_samples: [{labels: '{found_at="610"}', value: 1}]}
      - {expr: *pages, eval_time: 70m, exp_samples: [{labels: '{found_at="610"}', value: 1}]}

  - name: a gap that failed the task before any scrape pages when the task restarts
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - *nonePartly
      - {series: *fileGap, values: 0x9 stale _x89 1x9}
      - {series: *foundAt, values: 0x9 stale _x89 590x9}
      - {series: *open, values: 0x9 stale _x89 1x9}
    promql_expr_test:
      - {expr: *pages, eval_time: 100m, exp_samples: [{labels: '{found_at="590"}', value: 1}]}
      - {expr: *pages, eval_time: 109m, exp_samples: [{labels: '{found_at="590"}', value: 1}]}

  - name: without a slot it has no timestamp by then, and pages by its counters
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - *nonePartly
      - {series: *fileGap, values: 0x9 1x89 stale _x9 2x9 0x9}
      - {series: *foundAt, values: 0x9 600x89 stale _x9 0x19}
      - {series: *open, values: 0x9 1x89 stale _x9 1x9 0x9}
    promql_expr_test:
      - {expr: *firing, eval_time: 109m, exp_samples: [*unresolved]}
      - {expr: *pages, eval_time: 110m, exp_samples: [{labels: '{gap_level="2"}', value: 1}]}
      - {expr: *firing, eval_time: 120m, exp_samples: []}

  - name: without a slot, a restart loses the timestamp and does not page again
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - *nonePartly
      - {series: *fileGap, values: 0x10 1x9 stale _ 1x99}
      - {series: *foundAt, values: 0x9 600x10 stale _ 0x99}
      - {series: *open, values: 0x9 1x10 stale _ 1x99}
    promql_expr_test:
      - {expr: *pages, eval_time: 69m, exp_samples: [{labels: '{found_at="600"}', value: 1}]}
      - {expr: &allPages 'count by (found_at, gap_level) (last_over_time(ALERTS{alertname="IoTDBWalGap"}[1d]))', eval_time: 120m, exp_samples: [{labels: '{found_at="600"}', value: 1}]}
      - {expr: *firing, eval_time: 120m, exp_samples: [*unresolved]}

  - name: a page goes on without a break while its task moves, and ends with the repair on the new worker
    interval: 1m
    input_series:
      - *task
      - {series: 'iotdb_wal_last_gap_timestamp_seconds{connector="c",node="1",region="r",instance="a"}', values: 0x9 600x9 stale}
      - {series: 'iotdb_wal_last_gap_timestamp_seconds{connector="c",node="1",region="r",instance="b"}', values: _x30 600x20}
      - {series: 'iotdb_wal_open_gaps{connector="c",node="1",region="r",instance="a"}', values: 0x9 1x9 stale}
      - {series: 'iotdb_wal_open_gaps{connector="c",node="1",region="r",instance="b"}', values: _x30 1x9 0x10}
      - {series: 'iotdb_wal_partly_repaired_gaps{connector="c",node="1",region="r",instance="a"}', values: 0x19 stale}
      - {series: 'iotdb_wal_partly_repaired_gaps{connector="c",node="1",region="r",instance="b"}', values: _x30 0x20}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS[1d]) == bool 30', eval_time: 50m, exp_samples: [{labels: '{alertname="IoTDBWalGap",alertstate="firing",severity="critical",connector="c",node="1",region="r",found_at="600"}', value: 1}]}
      - {expr: *firing, eval_time: 40m, exp_samples: []}

  - name: an old open gap does not page again after an outage and a move
    interval: 1m
    input_series:
      - *task
      - {series: 'iotdb_wal_last_gap_timestamp_seconds{connector="c",node="1",region="r",instance="a"}', values: 0x9 600x69 stale}
      - {series: 'iotdb_wal_last_gap_timestamp_seconds{connector="c",node="1",region="r",instance="b"}', values: _x200 600x9}
      - {series: 'iotdb_wal_open_gaps{connector="c",node="1",region="r",instance="a"}', values: 0x9 1x69 stale}
      - {series: 'iotdb_wal_open_gaps{connector="c",node="1",region="r",instance="b"}', values: _x200 1x9}
      - {series: 'iotdb_wal_partly_repaired_gaps{connector="c",node="1",region="r",instance="a"}', values: 0x79 stale}
      - {series: 'iotdb_wal_partly_repaired_gaps{connector="c",node="1",region="r",instance="b"}', values: _x200 0x9}
    promql_expr_test:
      - {expr: *firing, eval_time: 200m, exp_samples: [*unresolved]}
      - {expr: *lastHour, eval_time: 209m, exp_samples: [*unresolved]}

  - name: an upgrade does not page again for an old gap, ack ends its warning, and a new gap pages
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - {series: *fileGap, values: 3x129 stale _ 3x17 4x9}
      - {series: *foundAt, values: _x132 0x17 9000x9}
      - {series: *open, values: _x132 1x7 0x9 1x9}
      - {series: *partly, values: _x132 0x27}
    promql_expr_test:
      - {expr: *firing, eval_time: 139m, exp_samples: [*unresolved]}
      - {expr: *lastHour, eval_time: 149m, exp_samples: [*unresolved]}
      - {expr: *firing, eval_time: 140m, exp_samples: []}
      - {expr: *pages, eval_time: 150m, exp_samples: [{labels: '{found_at="9000"}', value: 1}]}

  - name: a page from before an upgrade goes on as the same alert, until ack
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - {series: *fileGap, values: 0x9 3x9 stale _ 3x20}
      - {series: *foundAt, values: _x22 0x20}
      - {series: *open, values: _x22 1x7 0x12}
      - {series: *partly, values: _x22 0x20}
    promql_expr_test:
      - {expr: *pages, eval_time: 21m, exp_samples: [{labels: '{gap_level="3"}', value: 1}]}
      - {expr: *pages, eval_time: 29m, exp_samples: [{labels: '{gap_level="3"}', value: 1}]}
      - {expr: *firing, eval_time: 30m, exp_samples: []}
      - {expr: *allPages, eval_time: 40m, exp_samples: [{labels: '{gap_level="3"}', value: 1}]}

  - name: an old gap with no timestamp only warns, also in a Prometheus with no history
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - *nonePartly
      - {series: *fileGap, values: 3x70}
      - {series: *foundAt, values: 0x70}
      - {series: *open, values: 1x70}
    promql_expr_test:
      - {expr: *firing, eval_time: 0m, exp_samples: [*unresolved]}
      - {expr: *ever, eval_time: 70m, exp_samples: [*unresolved]}

  - name: after a rollback, a gap pages by its counters at once
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - {series: *fileGap, values: 1x109 2x9}
      - {series: *foundAt, values: 30x99 stale}
      - {series: *open, values: 0x99 stale}
      - {series: *partly, values: 0x99 stale}
    promql_expr_test:
      - {expr: *pages, eval_time: 109m, exp_samples: []}
      - {expr: *pages, eval_time: 110m, exp_samples: [{labels: '{gap_level="2"}', value: 1}]}

  # The other alerts.

  - name: unproven files warn for an hour when they start above zero, on a rise and after an outage
    interval: 1m
    input_series: [*task, {series: *unproven, values: 1x79 2x79 stale _x99 3x9}]
    promql_expr_test:
      - {expr: *firing, eval_time: 1m, exp_samples: [&vanished {labels: '{alertname="IoTDBWalUnprovenFiles"}', value: 1}]}
      - {expr: *firing, eval_time: 70m, exp_samples: []}
      - {expr: *firing, eval_time: 81m, exp_samples: [*vanished]}
      - {expr: *firing, eval_time: 150m, exp_samples: []}
      - {expr: *firing, eval_time: 261m, exp_samples: [*vanished]}

  - name: unlogged changes warn from the first sample until a resync has sent them
    interval: 1m
    input_series: [*task, {series: *unlogged, values: 1x89 0x9}]
    promql_expr_test:
      - {expr: *firing, eval_time: 1m, exp_samples: [&unsent {labels: '{alertname="IoTDBWalUnloggedChanges"}', value: 1}]}
      - {expr: *firing, eval_time: 89m, exp_samples: [*unsent]}
      - {expr: *firing, eval_time: 91m, exp_samples: []}

  - name: a blocked resync warns after fifteen minutes, and a shorter wait does not
    interval: 1m
    input_series: [*task, {series: *blocked, values: 0+60x11 0+60x19 0x5}]
    alert_rule_test:
      - alertname: IoTDBWalResyncBlocked
        eval_time: 28m
        exp_alerts:
          - exp_labels: {severity: warning, connector: c, node: "1", region: r}
            exp_annotations:
              summary: Resyncs of r have been blocked for 16m 0s
              description: The worker's log gives the cause. Live changes still reach Kafka.
              runbook_url: docs/runbook.md#iotdbwalresyncblocked
    promql_expr_test:
      - {expr: *ever, eval_time: 27m, exp_samples: []}
      - {expr: *firing, eval_time: 33m, exp_samples: []}

  - name: a partly repaired gap warns past a reset of the counters, until a resync clears
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - {series: *fileGap, values: 0x9 1x9 0x99}
      - {series: *partly, values: 0x11 1x87 0x9}
    promql_expr_test:
      - {expr: *firing, eval_time: 11m, exp_samples: [*gap]}
      - {expr: *firing, eval_time: 13m, exp_samples: [*gap, *rowsOnly]}
      - {expr: *firing, eval_time: 95m, exp_samples: [*rowsOnly]}
      - {expr: *firing, eval_time: 101m, exp_samples: []}

  - name: a stall pages after five minutes and clears with progress
    interval: 1m
    input_series: [*task, {series: *stalled, values: 0+60x9 0x5}]
    promql_expr_test:
      - {expr: *firing, eval_time: 5m, exp_samples: []}
      - {expr: *firing, eval_time: 6m, exp_samples: [{labels: '{alertname="IoTDBWalRegionStalled"}', value: 1}]}
      - {expr: *firing, eval_time: 10m, exp_samples: []}

  - name: growing lag warns, and stops once the backlog drains
    interval: 1m
    input_series: [*task, {series: *behind, values: 0+20000000x40 800000000-10000000x60}]
    promql_expr_test:
      - {expr: *firing, eval_time: 15m, exp_samples: []}
      - {expr: *firing, eval_time: 30m, exp_samples: [{labels: '{alertname="IoTDBWalLagGrowing"}', value: 1}]}
      - {expr: *firing, eval_time: 55m, exp_samples: []}

  - name: ever larger bursts that are worked off are no growing lag
    interval: 1m
    input_series:
      - *task
      - {series: *behind, values: 0 1e8x4 0 2e8x4 0 3e8x4 0 4e8x4 0 5e8x4 0 6e8x4 0 7e8x4 0 8e8x4}
    promql_expr_test:
      - {expr: *ever, eval_time: 45m, exp_samples: []}

  - name: a filling slot warns with most of its room left, and pages at four fifths
    interval: 1m
    input_series: [*task, *limit, {series: *bytes, values: 0+10x99}, {series: *headroom, values: 1000-10x99}]
    promql_expr_test:
      - {expr: *firing, eval_time: 4m, exp_samples: []}
      - {expr: *firing, eval_time: 11m, exp_samples: [&filling {labels: '{alertname="IoTDBWalSlotFilling"}', value: 1}]}
      - {expr: *firing, eval_time: 79m, exp_samples: [*filling]}
      - {expr: *firing, eval_time: 82m, exp_samples: [*filling, &full {labels: '{alertname="IoTDBWalSlotNearlyFull"}', value: 1}]}

  - name: a slot far below its limit warns once when the disk bounds it, though pin reports it too
    interval: 1m
    input_series:
      - *task
      - *limit
      - {series: *bytes, values: 120x20}
      - {series: *headroom, values: 100x20}
      - {series: 'iotdb_wal_slot_bytes{connector="c",node="1",instance="pin"}', values: 120x20}
      - {series: 'iotdb_wal_slot_headroom_bytes{connector="c",node="1",instance="pin"}', values: 100x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: [*filling]}

  - name: an empty slot pages when the disk is at its floor, and not while it is merely written to
    interval: 1m
    input_series: [*task, *limit, {series: *bytes, values: 0x110}, {series: *headroom, values: 1000-10x100}]
    promql_expr_test:
      - {expr: *ever, eval_time: 90m, exp_samples: []}
      - {expr: *firing, eval_time: 100m, exp_samples: [*full]}

  - name: lag in seconds warns after a quarter of an hour, though the region moves and its bytes fall
    interval: 1m
    input_series:
      - *task
      - {series: *late, values: 0+60x20 0x5}
      - {series: *stalled, values: 0x25}
      - {series: *behind, values: 2e8-1e6x25}
    promql_expr_test:
      - {expr: *ever, eval_time: 15m, exp_samples: []}
      - {expr: *firing, eval_time: 16m, exp_samples: [&lagHigh {labels: '{alertname="IoTDBWalLagHigh"}', value: 1}]}
      - {expr: *firing, eval_time: 21m, exp_samples: []}

  - name: a pause warns and does not page, also as it ends, but its slot still pages
    interval: 1m
    input_series:
      - *task
      - *class
      - *limit
      - {series: &connectorPaused 'kafka_connect_connector_status{connector="c",status="paused"}', values: 1x29 stale}
      - {series: &taskPaused 'kafka_connect_task_status{connector="c",task="0",status="paused"}', values: 1x29 stale}
      - {series: *stalled, values: 0+60x30 0x9}
      - {series: *late, values: 0+60x30 0x9}
      - {series: *bytes, values: 0x24 900x5 0x9}
      - {series: *headroom, values: 1000x24 100x5 1000x9}
    promql_expr_test:
      - {expr: *ever, eval_time: 4m, exp_samples: []}
      - {expr: *firing, eval_time: 20m, exp_samples: [*lagHigh, &paused {labels: '{alertname="IoTDBWalConnectorPaused"}', value: 1}]}
      - {expr: 'count by (alertname) (last_over_time(ALERTS{severity="critical",alertstate="firing"}[1d]))', eval_time: 40m, exp_samples: [{labels: '{alertname="IoTDBWalSlotNearlyFull"}', value: 1}]}
      - {expr: *firing, eval_time: 31m, exp_samples: []}

  - name: a region that stays stalled after a pause pages
    interval: 1m
    input_series:
      - *task
      - {series: *taskPaused, values: 1x9 stale}
      - {series: *stalled, values: 0+60x15}
    promql_expr_test:
      - {expr: *ever, eval_time: 10m, exp_samples: []}
      - {expr: *firing, eval_time: 12m, exp_samples: [{labels: '{alertname="IoTDBWalRegionStalled"}', value: 1}]}

  - name: a pause hides no stall of another node or connector, and another plugin's pause raises nothing
    interval: 1m
    input_series:
      - *task
      - {series: 'kafka_connect_task_status{connector="c",task="0",status="paused",instance="a"}', values: 1x9}
      - {series: 'kafka_connect_connector_status{connector="other",status="paused",instance="a"}', values: 1x9}
      - {series: 'iotdb_wal_seconds_stalled{connector="c",node="1",region="r",instance="a"}', values: 0+60x9}
      - {series: 'iotdb_wal_seconds_stalled{connector="c",node="2",region="r",instance="b"}', values: 0+60x9}
      - {series: 'iotdb_wal_seconds_stalled{connector="d",node="1",region="r",instance="a"}', values: 0+60x9}
    promql_expr_test:
      - {expr: 'count by (connector, node) (ALERTS{alertstate="firing"})', eval_time: 9m, exp_samples: [{labels: '{connector="c",node="2"}', value: 1}, {labels: '{connector="d",node="1"}', value: 1}]}

  - name: a connector that stays stopped warns
    interval: 1m
    input_series:
      - *task
      - *class
      - {series: 'kafka_connect_connector_status{connector="c",status="stopped"}', values: 1x9}
    promql_expr_test:
      - {expr: *firing, eval_time: 5m, exp_samples: [*paused]}

  - name: an eviction pages at once, from pin alone too, and hands over to the gap
    interval: 1m
    input_series:
      - *task
      - *noIndexGap
      - *nonePartly
      - {series: *evicted, values: 0x4 stale _x14 3 0x9}
      - {series: 'iotdb_wal_slot_evicted_files{connector="c",node="1",instance="pin"}', values: 0x9 1x4 3x5 0x9}
      - {series: *fileGap, values: 0x20 3x9}
      - {series: *foundAt, values: 0x20 1250x9}
      - {series: *open, values: 0x20 1x4 0x4}
    alert_rule_test:
      - alertname: IoTDBWalSlotEvicted
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, connector: c, node: "1"}
            exp_annotations:
              summary: The slot of c is full and has evicted 3 WAL files
              description: Their unread changes are a gap. To lose no more, run iotdb-wal limit with a larger size, which works while Kafka is down, or free disk space.
              runbook_url: docs/runbook.md#iotdbwalslotevicted
    promql_expr_test:
      - {expr: *ever, eval_time: 11m, exp_samples: []}
      - {expr: *firing, eval_time: 12m, exp_samples: [{labels: '{alertname="IoTDBWalSlotEvicted"}', value: 1}]}
      - {expr: *firing, eval_time: 21m, exp_samples: [*gap]}
      - {expr: *firing, eval_time: 26m, exp_samples: []}

  - name: a higher limit clears both alerts of a nearly full slot
    interval: 1m
    input_series:
      - *task
      - {series: *bytes, values: 900x20}
      - {series: *headroom, values: 100x9 3100x10}
      - {series: 'iotdb_wal_slot_limit_bytes{connector="c",node="1"}', values: 1000x9 4000x10}
    promql_expr_test:
      - {expr: *firing, eval_time: 9m, exp_samples: [*filling, *full]}
      - {expr: *firing, eval_time: 10m, exp_samples: []}

  - name: a pin that was never deployed warns, though another node has one, and a restart of pin does not
    interval: 1m
    input_series:
      - *task
      - {series: *pins, values: 0x9 1x4 0x2 1x9}
      - {series: 'iotdb_wal_slot_pins{connector="c",node="2"}', values: 1x30}
    promql_expr_test:
      - {expr: *ever, eval_time: 4m, exp_samples: []}
      - {expr: *firing, eval_time: 5m, exp_samples: [{labels: '{alertname="IoTDBWalPinAbsent"}', value: 1}]}
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - {expr: 'count(last_over_time(ALERTS{alertstate="firing"}[15m]))', eval_time: 27m, exp_samples: []}

  - name: links that go on failing page once though pin reports them too, and a passing failure does not
    interval: 1m
    input_series:
      - *task
      - {series: *linkFailures, values: 0x4 1 0x3 2x4 0x5}
      - {series: 'iotdb_wal_link_failures{connector="c",node="1",instance="pin"}', values: 0x9 3x4 0x5}
    alert_rule_test:
      - alertname: IoTDBWalLinkFailing
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, connector: c, node: "1"}
            exp_annotations:
              summary: The slot of c cannot link 3 of IoTDB's WAL files
              description: If IoTDB deletes one before it is read, that is a gap. The log of the worker or pin gives the cause.
              runbook_url: docs/runbook.md#iotdbwallinkfailing
    promql_expr_test:
      - {expr: *ever, eval_time: 9m, exp_samples: []}
      - {expr: *firing, eval_time: 16m, exp_samples: []}

  - name: a task that cannot query IoTDB warns although another can, and a restart of IoTDB does not
    interval: 1m
    input_series:
      - *task
      - {series: *connected, values: 1x2 0x2 1x3 0x9 1x5}
      - {series: 'iotdb_wal_connected{connector="c",node="1",task="1"}', values: 1x30}
    alert_rule_test:
      - alertname: IoTDBWalDisconnected
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, connector: c, node: "1"}
            exp_annotations:
              summary: c cannot query IoTDB
              description: Streaming goes on, but the schema and device topics fall behind. The worker's log gives the cause.
              runbook_url: docs/runbook.md#iotdbwaldisconnected
    promql_expr_test:
      - {expr: *ever, eval_time: 14m, exp_samples: []}
      - {expr: *firing, eval_time: 21m, exp_samples: []}

  - name: failures of this connector page until fixed, those of other connectors do not
    interval: 1m
    input_series:
      - *task
      - *class
      - {series: 'kafka_connect_task_status{connector="c",task="1",status="failed"}', values: _x5 1x4 stale}
      - {series: 'kafka_connect_connector_status{connector="c",status="failed"}', values: _x15 1x4 stale}
      - {series: 'kafka_connect_connector_class{connector="other",class="com.example.Sink"}', values: 1x30}
      - {series: 'kafka_connect_connector_status{connector="other",status="failed"}', values: 1x30}
      - {series: 'kafka_connect_task_status{connector="other",task="0",status="failed"}', values: 1x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 5m, exp_samples: [{labels: '{alertname="IoTDBWalTaskFailed"}', value: 1}]}
      - {expr: *firing, eval_time: 15m, exp_samples: [{labels: '{alertname="IoTDBWalConnectorFailed"}', value: 1}]}
      - {expr: *firing, eval_time: 25m, exp_samples: []}

  - name: a node that falls silent pages although another still reports, but a restart does not
    interval: 1m
    input_series:
      - *task
      - *class
      - {series: 'iotdb_wal_regions{connector="c",node="2",task="0"}', values: 1x4 stale _x2 1x11 stale}
    promql_expr_test:
      - {expr: *ever, eval_time: 24m, exp_samples: []}
      - expr: &absent 'count by (connector, node) (ALERTS{alertname="IoTDBWalMetricsAbsent",alertstate="firing"})'
        eval_time: 26m
        exp_samples: [{labels: '{connector="c",node="2"}', value: 1}]

  - name: a connector whose task never started pages
    interval: 1m
    input_series: [*class]
    promql_expr_test:
      - {expr: *absent, eval_time: 6m, exp_samples: [{labels: '{connector="c"}', value: 1}]}

  - name: no metrics at all page, and name the target that is down
    interval: 1m
    input_series:
      - {series: 'up{job="iotdb-wal",instance="a"}', values: 0x10}
      - {series: 'up{job="other",instance="b"}', values: 0x10}
    promql_expr_test:
      - {expr: *firing, eval_time: 4m, exp_samples: []}
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="IoTDBWalMetricsAbsent"}', value: 1}
          - {labels: '{alertname="IoTDBWalTargetDown"}', value: 1}

  - name: a region pages while its owner's worker is down, though another cluster owns one of its name
    interval: 1m
    input_series:
      - *task
      - {series: 'iotdb_wal_owned{connector="c",node="1",cluster="a",region="r"}', values: 0x40}
      - {series: 'iotdb_wal_owner_running{connector="c",node="1",cluster="a",region="r"}', values: 1x40}
      - {series: 'iotdb_wal_owned{connector="c",node="2",cluster="a",region="r"}', values: 1x4 stale _x2 1x2 stale _x13 1x14}
      - {series: 'iotdb_wal_owner_running{connector="c",node="2",cluster="a",region="r"}', values: 1x4 stale _x2 1x2 stale _x13 1x14}
      - {series: 'iotdb_wal_owned{connector="d",node="2",cluster="b",region="r"}', values: 1x40}
      - {series: 'iotdb_wal_owner_running{connector="d",node="2",cluster="b",region="r"}', values: 1x40}
    alert_rule_test:
      - alertname: IoTDBWalRegionUnowned
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: critical, cluster: a, region: r}
            exp_annotations:
              summary: r has no running owner, so its changes do not reach Kafka
              description: iotdb-wal status names the owner. Start its DataNode or its connector.
              runbook_url: docs/runbook.md#iotdbwalregionunowned
    promql_expr_test:
      - {expr: *ever, eval_time: 15m, exp_samples: []}
      - {expr: *firing, eval_time: 26m, exp_samples: []}

  - name: an owner that was never set up, or whose task never started, pages through the other nodes
    interval: 1m
    input_series:
      - *task
      - *class
      - {series: 'kafka_connect_connector_class{connector="c",class="io.iotdbwal.connect.IoTDBWalSourceConnector",instance="2"}', values: 1x20}
      - {series: 'iotdb_wal_owned{connector="c",node="1",cluster="a",region="r"}', values: 0x20}
      - {series: 'iotdb_wal_owner_running{connector="c",node="1",cluster="a",region="r"}', values: 1x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 4m, exp_samples: []}
      - {expr: *firing, eval_time: 6m, exp_samples: [&unowned {labels: '{alertname="IoTDBWalRegionUnowned"}', value: 1}]}

  - name: an owner whose DataNode is down pages though only another node sees it, and also once its worker stops
    interval: 1m
    input_series:
      - *task
      - {series: 'iotdb_wal_owned{connector="c",node="1",cluster="a",region="r"}', values: 0x20}
      - {series: 'iotdb_wal_owner_running{connector="c",node="1",cluster="a",region="r"}', values: 1x4 0x2 1x20}
      - {series: 'iotdb_wal_owned{connector="c",node="2",cluster="a",region="r"}', values: 1x7 stale _x5 1x9}
      - {series: 'iotdb_wal_owner_running{connector="c",node="2",cluster="a",region="r"}', values: 1x7 stale _x5 1x9}
    promql_expr_test:
      - {expr: *ever, eval_time: 9m, exp_samples: []}
      - {expr: *firing, eval_time: 10m, exp_samples: [*unowned]}
      - {expr: *firing, eval_time: 15m, exp_samples: []}

  - name: a handover between connectors of different names raises nothing, nor does a dropped region
    interval: 1m
    input_series:
      - *task
      - {series: 'iotdb_wal_owned{connector="c",node="1",cluster="a",region="r"}', values: 1x9 0x20}
      - {series: 'iotdb_wal_owner_running{connector="c",node="1",cluster="a",region="r"}', values: 1x30}
      - {series: 'iotdb_wal_owned{connector="d",node="2",cluster="a",region="r"}', values: 0x7 1x22}
      - {series: 'iotdb_wal_owner_running{connector="d",node="2",cluster="a",region="r"}', values: 1x30}
      - {series: 'iotdb_wal_owned{connector="c",node="1",cluster="a",region="dropped"}', values: 0x2 stale}
      - {series: 'iotdb_wal_owner_running{connector="c",node="1",cluster="a",region="dropped"}', values: 1x2 stale}
    promql_expr_test:
      - {expr: *ever, eval_time: 30m, exp_samples: []}

  - name: two nodes that publish one region warn, but two clusters or two connectors of one node do not
    interval: 1m
    input_series:
      - *task
      - {series: 'iotdb_wal_owned{connector="c",node="1",cluster="a",region="r"}', values: 1x19 0x9}
      - {series: 'iotdb_wal_owned{connector="second",node="1",cluster="a",region="r"}', values: 1x19 0x9}
      - {series: 'iotdb_wal_owned{connector="c",node="2",cluster="a",region="r"}', values: 0x9 1x19}
      - {series: 'iotdb_wal_owned{connector="d",node="3",cluster="b",region="r"}', values: 1x29}
    alert_rule_test:
      - alertname: IoTDBWalRegionOwnedTwice
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, cluster: a, region: r}
            exp_annotations:
              summary: 2 nodes publish r
              description: An old owner has not learnt of a handover. Repair its connection to IoTDB, or stop its connector.
              runbook_url: docs/runbook.md#iotdbwalregionownedtwice
    promql_expr_test:
      - {expr: *ever, eval_time: 14m, exp_samples: []}
      - {expr: *firing, eval_time: 21m, exp_samples: []}

  - name: a handover's gap pages under one connector name, though the old owner had more, and so does the way back
    interval: 1m
    input_series:
      - *task
      - {series: 'subscription_consensus_wal_gap{connector="c",node="1",region="r"}', values: 0x99 stale _x99 0x20}
      - {series: 'subscription_consensus_wal_file_gap{connector="c",node="1",region="r"}', values: 5x99 stale _x99 6x20}
      - {series: 'subscription_consensus_wal_gap{connector="c",node="2",region="r"}', values: _x100 0x99 stale}
      - {series: 'subscription_consensus_wal_file_gap{connector="c",node="2",region="r"}', values: _x100 1x99 stale}
    promql_expr_test:
      - {expr: &gapsByNode 'count by (node) (ALERTS{alertname="IoTDBWalGap",alertstate="firing"})', eval_time: 99m, exp_samples: []}
      - {expr: *gapsByNode, eval_time: 101m, exp_samples: [{labels: '{node="2"}', value: 1}]}
      - {expr: *gapsByNode, eval_time: 199m, exp_samples: []}
      - {expr: *gapsByNode, eval_time: 201m, exp_samples: [{labels: '{node="1"}', value: 1}]}

  - name: under one connector name, a node's trouble is neither hidden by another node nor blamed on it
    interval: 1m
    input_series:
      - *task
      - {series: *stalled, values: 0x10}
      - {series: *connected, values: 1x10}
      - {series: *linkFailures, values: 0x10}
      - {series: 'iotdb_wal_seconds_stalled{connector="c",node="2",region="r"}', values: 0+60x10}
      - {series: 'iotdb_wal_connected{connector="c",node="2",task="0"}', values: 0x10}
      - {series: 'iotdb_wal_link_failures{connector="c",node="2"}', values: 1x10}
    promql_expr_test:
      - {expr: 'count by (node) (ALERTS{alertstate="firing"})', eval_time: 8m, exp_samples: [{labels: '{node="2"}', value: 3}]}

  - name: a node that was removed pages for a day
    interval: 1m
    input_series:
      - {series: 'iotdb_wal_regions{connector="c",node="1",task="0"}', values: 1x1460}
      - {series: 'iotdb_wal_regions{connector="c",node="2",task="0"}', values: 1x9 stale}
    promql_expr_test:
      - {expr: *absent, eval_time: 24h, exp_samples: [{labels: '{connector="c",node="2"}', value: 1}]}
      - {expr: *absent, eval_time: 24h11m, exp_samples: []}
