# Alerts for iotdb-wal. docs/runbook.md says what each one means, what to do, and how it clears.
# Scrape the workers, and any `iotdb-wal pin`, in a job named iotdb-wal.
# To make each runbook_url absolute, set the external label wal_docs_url to the address of docs/.
groups:
  - name: iotdb-wal-gaps
    rules:
      # These drop the instance label, so that a region keeps its history when its task moves.
      # IoTDB 2.0.12 exports the same two names for its own subscriptions, with no connector label.
      - record: region:iotdb_wal_gap_level:max
        expr: >-
          max by (connector, node, region)
          (subscription_consensus_wal_gap{connector!=""} + subscription_consensus_wal_file_gap{connector!=""})
      - record: region:iotdb_wal_unproven_files:max
        expr: max by (connector, node, region) (iotdb_wal_unproven_files)

      # Above zero while a gap is not even partly repaired. Release 0.1 has only the counters to go by.
      # The last case keeps a sample that came and went between two evaluations, as when a gap fails the task.
      - record: region:iotdb_wal_unrepaired_gaps:max
        expr: |-
          max by (connector, node, region) (iotdb_wal_open_gaps - iotdb_wal_partly_repaired_gaps)
          or region:iotdb_wal_gap_level:max
          or max by (connector, node, region) (
            last_over_time(iotdb_wal_open_gaps[2m]) - last_over_time(iotdb_wal_partly_repaired_gaps[2m])
          )

      # 1 while the region's worker gives its last gap a timestamp, else 0.
      - record: region:iotdb_wal_gap_has_timestamp:max
        expr: |-
          max by (connector, node, region) (iotdb_wal_last_gap_timestamp_seconds > bool 0)
          or 0 * region:iotdb_wal_gap_level:max

      # The timestamp of a gap that pages. A gap is new if its timestamp is above all that were scraped
      # before, so it pages however late it is first scraped, and never because a series came back.
      # The first case lasts an hour, while something is unrepaired. The other two last two minutes,
      # whatever became of the gap. Only a region with no history needs the clock.
      - record: region:iotdb_wal_new_gap_timestamp_seconds:max
        expr: |-
          (
            max by (connector, node, region) (max_over_time(iotdb_wal_last_gap_timestamp_seconds[1h])) > 0
            unless max by (connector, node, region) (max_over_time(iotdb_wal_last_gap_timestamp_seconds[1h]))
              <= max by (connector, node, region) (max_over_time(iotdb_wal_last_gap_timestamp_seconds[7d] offset 1h))
            unless last_over_time(region:iotdb_wal_unrepaired_gaps:max[1h]) <= 0
          )
          or (
            max by (connector, node, region) (max_over_time(iotdb_wal_last_gap_timestamp_seconds[2m]))
            > max by (connector, node, region) (max_over_time(iotdb_wal_last_gap_timestamp_seconds[7d] offset 2m))
          )
          or (
            max by (connector, node, region) (max_over_time(iotdb_wal_last_gap_timestamp_seconds[2m])) > 0 > time() - 3600
            unless on (connector, node, region) last_over_time(iotdb_wal_last_gap_timestamp_seconds[7d] offset 2m)
          )

      # The level of the counters while a gap with no timestamp pages: in release 0.1, or when a task
      # without a slot restarted before its gap was scraped. increase() would miss a gap found during
      # a reset or at the end of an outage. Hence three cases: the level changed within the hour, it
      # differs from its last value before that hour, or a worker of 0.1 has no such value.
      # The last line keeps the counters, which can be a scrape later, from repeating a page by timestamp.
      - record: region:iotdb_wal_new_gap_level:max
        expr: |-
          last_over_time(region:iotdb_wal_gap_level:max[1h]) > 0
          and (
            changes(region:iotdb_wal_gap_level:max[1h]) > 0
            or last_over_time(region:iotdb_wal_gap_level:max[1h]) != last_over_time(region:iotdb_wal_gap_level:max[7d] offset 1h)
            or (
              last_over_time(region:iotdb_wal_gap_level:max[1h])
              unless last_over_time(region:iotdb_wal_gap_level:max[7d] offset 1h)
              unless on (connector, node, region) last_over_time(iotdb_wal_last_gap_timestamp_seconds[1h])
            )
          )
          unless last_over_time(region:iotdb_wal_unrepaired_gaps:max[1h]) <= 0
          unless last_over_time(region:iotdb_wal_gap_has_timestamp:max[1h]) == 1
          unless last_over_time(region:iotdb_wal_new_gap_timestamp_seconds:max[5m])

      # The label makes each gap an alert of its own, which a silence on an earlier one does not cover.
      - alert: IoTDBWalGap
        expr: |-
          count_values by (connector, node, region) ("found_at", region:iotdb_wal_new_gap_timestamp_seconds:max)
          or count_values by (connector, node, region) ("gap_level", region:iotdb_wal_new_gap_level:max)
        labels:
          severity: critical
        annotations:
          summary: "New gap in {{ $labels.region }}: Kafka and IoTDB may differ"
          description: iotdb-wal status says what was lost. Under snapshot.mode=when_needed most gaps repair themselves. Otherwise run iotdb-wal resync.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwalgap'

      - alert: IoTDBWalGapUnresolved
        expr: |-
          last_over_time(region:iotdb_wal_unrepaired_gaps:max[1h]) > 0
          unless region:iotdb_wal_new_gap_timestamp_seconds:max
          unless region:iotdb_wal_new_gap_level:max
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.region }} has an older gap that is neither repaired nor acknowledged"
          description: iotdb-wal status lists it. Repair it with iotdb-wal resync, or accept the loss with iotdb-wal ack.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwalgapunresolved'

      # It rose within the hour, it is above its last value before that hour, or it has no such value.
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
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwalunprovenfiles'

  - name: iotdb-wal-resync
    rules:
      - alert: IoTDBWalUnloggedChanges
        expr: max by (connector, node, region) (iotdb_wal_unlogged_changes) > 0
        labels:
          severity: warning
        annotations:
          summary: "Kafka lacks changes of {{ $labels.region }} that are in no log"
          description: A load, a delete or older data was not sent. The SKIPPED notification says which. Run iotdb-wal resync.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwalunloggedchanges'

      # A repair can wait for IoTDB to flush a memtable, which is not yet a fault.
      - alert: IoTDBWalResyncBlocked
        expr: max by (connector, node, region) (iotdb_wal_resync_seconds_blocked) > 900
        labels:
          severity: warning
        annotations:
          summary: "Resyncs of {{ $labels.region }} have been blocked for {{ $value | humanizeDuration }}"
          description: The worker's log gives the cause. Live changes still reach Kafka.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwalresyncblocked'

      - alert: IoTDBWalGapPartlyRepaired
        expr: max by (connector, node, region) (iotdb_wal_partly_repaired_gaps) > 0
        labels:
          severity: warning
        annotations:
          summary: "Consumers of {{ $labels.region }} may hold rows that IoTDB deleted during a gap"
          description: The rows were sent again, but not all deletes. iotdb-wal resync --clear ends this, but also deletes downstream what a TTL has expired. iotdb-wal ack accepts it.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwalgappartlyrepaired'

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
          description: Streaming goes on, but the schema and device topics fall behind. The worker's log gives the cause.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwaldisconnected'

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
          description: iotdb-wal status names the owner. Start its DataNode or its connector.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwalregionunowned'

      - alert: IoTDBWalRegionOwnedTwice
        expr: sum by (cluster, region) (max by (cluster, region, node) (iotdb_wal_owned)) > 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} nodes publish {{ $labels.region }}"
          description: An old owner has not learnt of a handover. Repair its connection to IoTDB, or stop its connector.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwalregionownedtwice'

  - name: iotdb-wal-progress
    rules:
      # A pause raises IoTDBWalConnectorPaused instead. Connect's status has no node label and nodes
      # may share a connector name, so this matches by worker. A resumed task gets two minutes to move.
      - alert: IoTDBWalRegionStalled
        expr: |-
          max by (connector, node, region) (
            iotdb_wal_seconds_stalled > 300
            unless on (connector, instance) last_over_time(kafka_connect_task_status{status="paused"}[2m])
          )
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.region }} has unread WAL and has not moved for {{ $value | humanizeDuration }}"
          description: Check that Kafka is up, then the worker's log. iotdb-wal status shows how much room the slot has left.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwalregionstalled'

      - alert: IoTDBWalLagHigh
        expr: max by (connector, node, region) (iotdb_wal_seconds_behind) > 600
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Kafka is at least {{ $value | humanizeDuration }} behind {{ $labels.region }}"
          description: Consumers see old data. Check that Kafka is up and the connector is not paused.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwallaghigh'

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
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwallaggrowing'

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
          description: Get the connector publishing. For more room, run iotdb-wal limit with a larger size, or free disk space.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwalslotfilling'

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
          description: At zero it evicts unread files, which is a gap. Run iotdb-wal limit with a larger size, which works while Kafka is down, or free disk space.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwalslotnearlyfull'

      # The gap itself is reported only once the connector runs again, which can be hours later.
      # A file that Kafka already has counts until Connect stores the offset, by default within a minute.
      - alert: IoTDBWalSlotEvicted
        expr: max by (connector, node) (iotdb_wal_slot_evicted_files) > 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "The slot of {{ $labels.connector }} is full and has evicted {{ $value }} WAL files"
          description: Their unread changes are a gap. To lose no more, run iotdb-wal limit with a larger size, which works while Kafka is down, or free disk space.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwalslotevicted'

      # The worker counts the pins in the slot, so this needs no scrape of pin itself.
      - alert: IoTDBWalPinAbsent
        expr: max by (connector, node) (iotdb_wal_slot_pins) == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "No pin keeps the slot of {{ $labels.connector }}"
          description: If the worker stops, nothing keeps IoTDB's WAL files. Start iotdb-wal pin with the connector's settings.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwalpinabsent'

      - alert: IoTDBWalLinkFailing
        expr: max by (connector, node) (iotdb_wal_link_failures) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "The slot of {{ $labels.connector }} cannot link {{ $value }} of IoTDB's WAL files"
          description: If IoTDB deletes one before it is read, that is a gap. The log of the worker or pin gives the cause.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwallinkfailing'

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
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwaltaskfailed'

      - alert: IoTDBWalConnectorFailed
        expr: |-
          kafka_connect_connector_status{status="failed"}
          and on (connector) kafka_connect_connector_class{class=~".*IoTDBWalSourceConnector"}
        labels:
          severity: critical
        annotations:
          summary: "Connector {{ $labels.connector }} has failed"
          description: Unless pin runs, nothing may be keeping WAL files. GET /connectors/NAME/status gives the cause.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwalconnectorfailed'

      - alert: IoTDBWalConnectorPaused
        expr: |-
          kafka_connect_connector_status{status=~"paused|stopped"}
          and on (connector) kafka_connect_connector_class{class=~".*IoTDBWalSourceConnector"}
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Connector {{ $labels.connector }} is {{ $labels.status }}"
          description: No change reaches Kafka, and the slot fills until the connector is resumed.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwalconnectorpaused'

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
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwalmetricsabsent'

      - alert: IoTDBWalTargetDown
        expr: up{job="iotdb-wal"} == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped"
          description: The worker or pin is down, or runs without the agent.
          runbook_url: '{{ or $externalLabels.wal_docs_url "docs" }}/runbook.md#iotdbwaltargetdown'
