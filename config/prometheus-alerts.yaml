# Alerts for iotdb-wal. docs/monitoring.md says how each one clears.
# Scrape the workers, and any `iotdb-wal pin`, in a job named iotdb-wal.
groups:
  - name: iotdb-wal-gaps
    rules:
      # These drop the instance label, so that a region keeps its history when its task moves.
      # Both counters only grow, so their sum grows whenever either does.
      # IoTDB 2.0.12 exports the same two names for its own subscriptions, with no connector label.
      - record: region:iotdb_wal_gap_level:max
        expr: >-
          max by (connector, node, region)
          (subscription_consensus_wal_gap{connector!=""} + subscription_consensus_wal_file_gap{connector!=""})
      - record: region:iotdb_wal_unproven_files:max
        expr: max by (connector, node, region) (iotdb_wal_unproven_files)

      # increase() would miss a series that starts above zero, and a gap found at the end of an outage.
      # Hence three cases: it rose within the hour, it is above its last value before that hour, or
      # it has no such value.
      - alert: IoTDBWalGap
        expr: |-
          last_over_time(region:iotdb_wal_gap_level:max[1h]) > min_over_time(region:iotdb_wal_gap_level:max[1h])
          or last_over_time(region:iotdb_wal_gap_level:max[1h]) > last_over_time(region:iotdb_wal_gap_level:max[7d] offset 1h)
          or (last_over_time(region:iotdb_wal_gap_level:max[1h]) > 0 unless last_over_time(region:iotdb_wal_gap_level:max[7d] offset 1h))
        labels:
          severity: critical
        annotations:
          summary: "New gap in {{ $labels.region }}: Kafka and IoTDB may differ"
          description: Under snapshot.mode=when_needed most gaps repair themselves, and a notification says so. Otherwise follow docs/gaps.md for the cause in the gap topic.

      - alert: IoTDBWalGapUnresolved
        expr: region:iotdb_wal_gap_level:max > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.region }} has had a gap since its counters were reset"
          description: A repair does not lower the counters. See that a notification names the gap as repaired, or run iotdb-wal resync. Then reset them as docs/monitoring.md shows.

      - alert: IoTDBWalUnprovenFiles
        expr: |-
          last_over_time(region:iotdb_wal_unproven_files:max[1h]) > min_over_time(region:iotdb_wal_unproven_files:max[1h])
          or last_over_time(region:iotdb_wal_unproven_files:max[1h]) > last_over_time(region:iotdb_wal_unproven_files:max[7d] offset 1h)
          or (last_over_time(region:iotdb_wal_unproven_files:max[1h]) > 0 unless last_over_time(region:iotdb_wal_unproven_files:max[7d] offset 1h))
        labels:
          severity: warning
        annotations:
          summary: "WAL files of {{ $labels.region }} vanished unread"
          description: Changes may have been lost, and only snapshot.mode=when_needed resyncs by itself. Check that the slot is on and that pin runs.

  - name: iotdb-wal-resync
    rules:
      - alert: IoTDBWalUnloggedChanges
        expr: max by (connector, node, region) (iotdb_wal_unlogged_changes) > 0
        labels:
          severity: warning
        annotations:
          summary: "Kafka lacks changes of {{ $labels.region }} that are in no log"
          description: A load, a delete or older data was not sent. The SKIPPED notification says which. Run iotdb-wal resync.

      # A repair can wait for IoTDB to flush a memtable, which is not yet a fault.
      - alert: IoTDBWalResyncBlocked
        expr: max by (connector, node, region) (iotdb_wal_resync_seconds_blocked) > 900
        labels:
          severity: warning
        annotations:
          summary: "Resyncs of {{ $labels.region }} have been blocked for {{ $value | humanizeDuration }}"
          description: The worker's log gives the cause. See "When a resync is blocked" in docs/resync.md.

      - alert: IoTDBWalGapPartlyRepaired
        expr: max by (connector, node, region) (iotdb_wal_partly_repaired_gaps) > 0
        labels:
          severity: warning
        annotations:
          summary: "Consumers of {{ $labels.region }} may hold rows that IoTDB deleted during a gap"
          description: The rows were sent again, with no clear. iotdb-wal resync --clear ends this, but also deletes downstream what a TTL has expired.

  # A connector with no iotdb.node.urls has no such gauge.
  - name: iotdb-wal-connection
    rules:
      - alert: IoTDBWalDisconnected
        expr: min by (connector, node) (iotdb_wal_connected) == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.connector }} cannot query IoTDB"
          description: Streaming goes on, but the schema and device topics fall behind. The worker's log gives the cause. See "When IoTDB cannot be queried" in docs/monitoring.md.

  # Only under replicated.inserts=owner. Every node reports every region, so the others notice a
  # silent owner. These drop the connector label, since the nodes' names for it may differ.
  - name: iotdb-wal-owners
    rules:
      # An owner whose DataNode is down may be unable to ask IoTDB, so any node's word counts.
      - alert: IoTDBWalRegionUnowned
        expr: max by (cluster, region) (iotdb_wal_owned) * min by (cluster, region) (iotdb_wal_owner_running) == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.region }} has no running owner, so its changes do not reach Kafka"
          description: iotdb-wal status names the owner. Start its DataNode or its connector. See "When a region has no running owner" in docs/monitoring.md.

      - alert: IoTDBWalRegionOwnedTwice
        expr: sum by (cluster, region) (max by (cluster, region, node) (iotdb_wal_owned)) > 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} nodes publish {{ $labels.region }}"
          description: An old owner has not learnt of a handover. See "When two nodes publish a region" in docs/monitoring.md.

  - name: iotdb-wal-progress
    rules:
      - alert: IoTDBWalRegionStalled
        expr: max by (connector, node, region) (iotdb_wal_seconds_stalled) > 300
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.region }} has unread WAL and has not moved for {{ $value | humanizeDuration }}"
          description: Check that Kafka is up and the connector not paused, then the worker's log for retries.

      # Compares five-minute minimums, so that short bursts do not fire it. Ignores lag under 64 MiB.
      - alert: IoTDBWalLagGrowing
        expr: |-
          max by (connector, node, region) (
            min_over_time(iotdb_wal_bytes_behind[5m]) > 67108864
            > min_over_time(iotdb_wal_bytes_behind[5m] offset 10m)
          )
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.region }} is {{ $value | humanize1024 }}B behind, and the lag is growing"
          description: IoTDB writes faster than the connector publishes. See docs/performance.md.

  # Bytes plus headroom is the room that the slot really has, whether its limit or the disk sets it.
  # The worker and pin report the same slot.
  - name: iotdb-wal-slot
    rules:
      - alert: IoTDBWalSlotFilling
        expr: |-
          max by (connector, node) (
            iotdb_wal_slot_bytes > iotdb_wal_slot_headroom_bytes
            or (
              iotdb_wal_slot_bytes > iotdb_wal_slot_headroom_bytes / 20
              and predict_linear(iotdb_wal_slot_headroom_bytes[15m], 4 * 3600) < 0
            )
          )
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The slot of {{ $labels.connector }} is half full, or will be full within four hours"
          description: Get the connector publishing, raise slot.max.bytes or free disk space.

      # The second case is a disk so near slot.min.free.percent that even an empty slot protects nothing.
      - alert: IoTDBWalSlotNearlyFull
        expr: |-
          min by (connector, node) (
            iotdb_wal_slot_headroom_bytes < iotdb_wal_slot_bytes / 4
            or iotdb_wal_slot_headroom_bytes < iotdb_wal_slot_limit_bytes / 20
          )
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "The slot of {{ $labels.connector }} has {{ $value | humanize1024 }}B left"
          description: At zero it evicts unread files, which is a gap. Raise slot.max.bytes or free disk space.

      - alert: IoTDBWalLinkFailing
        expr: max by (connector, node) (iotdb_wal_link_failures) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "The slot of {{ $labels.connector }} cannot link {{ $value }} of IoTDB's WAL files"
          description: If IoTDB deletes one before it is read, that is a gap. The log of the worker or pin gives the cause.

  - name: iotdb-wal-connect
    rules:
      - alert: IoTDBWalTaskFailed
        expr: |-
          kafka_connect_task_status{status="failed"}
          and on (connector) kafka_connect_connector_class{class=~".*IoTDBWalSourceConnector"}
        labels:
          severity: critical
        annotations:
          summary: "Task {{ $labels.task }} of {{ $labels.connector }} has failed"
          description: Connect does not restart it. GET /connectors/NAME/status gives the cause.

      - alert: IoTDBWalConnectorFailed
        expr: |-
          kafka_connect_connector_status{status="failed"}
          and on (connector) kafka_connect_connector_class{class=~".*IoTDBWalSourceConnector"}
        labels:
          severity: critical
        annotations:
          summary: "Connector {{ $labels.connector }} has failed"
          description: Unless pin runs, nothing may be keeping WAL files. GET /connectors/NAME/status gives the cause.

      # Three cases: a node that reported in the last day is silent, a connector has no task, or
      # nothing reports at all.
      - alert: IoTDBWalMetricsAbsent
        expr: |-
          (
            group by (connector, node) (last_over_time(iotdb_wal_regions[1d]))
            unless on (connector, node) iotdb_wal_regions
          )
          or on (connector) (
            group by (connector) (kafka_connect_connector_class{class=~".*IoTDBWalSourceConnector"})
            unless on (connector) iotdb_wal_regions
          )
          or (
            absent(last_over_time(iotdb_wal_regions[1d]))
            unless on () kafka_connect_connector_class{class=~".*IoTDBWalSourceConnector"}
          )
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: 'No task of {{ or $labels.connector "any connector" }} reports metrics'
          description: No gap alert can fire meanwhile. Check Kafka, the worker, the connector's status and the agent.

      - alert: IoTDBWalTargetDown
        expr: up{job="iotdb-wal"} == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped"
          description: The worker or pin is down, or runs without the agent.
