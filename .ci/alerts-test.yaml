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
    promql_expr_test:
      - {expr: &ever 'count by (alertname) (last_over_time(ALERTS{alertstate="firing"}[1d]))', eval_time: 130m, exp_samples: []}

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
          - exp_labels: {severity: critical, connector: c, node: "1", region: r}
            exp_annotations:
              summary: "New gap in r: Kafka and IoTDB may differ"
              description: Under snapshot.mode=when_needed most gaps repair themselves, and a notification says so. Otherwise follow docs/gaps.md for the cause in the gap topic.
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
      - {expr: *firing, eval_time: 201m, exp_samples: []}
      - {expr: *firing, eval_time: 265m, exp_samples: [*unresolved]}

  - name: the page outlasts a task that fails and takes its gauges along
    interval: 1m
    input_series: [*task, *noIndexGap, {series: *fileGap, values: 0x9 1 stale}]
    promql_expr_test:
      - {expr: *firing, eval_time: 30m, exp_samples: [*gap]}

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
              description: The worker's log gives the cause. See "When a resync is blocked" in docs/resync.md.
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
      - {expr: *firing, eval_time: 13m, exp_samples: [*gap, &rowsOnly {labels: '{alertname="IoTDBWalGapPartlyRepaired"}', value: 1}]}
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
              description: Streaming goes on, but the schema and device topics fall behind. The worker's log gives the cause. See "When IoTDB cannot be queried" in docs/monitoring.md.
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
              description: iotdb-wal status names the owner. Start its DataNode or its connector. See "When a region has no running owner" in docs/monitoring.md.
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
              description: An old owner has not learnt of a handover. See "When two nodes publish a region" in docs/monitoring.md.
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
