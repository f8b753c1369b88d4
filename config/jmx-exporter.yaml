# Rules for jmx_prometheus_javaagent 1.0.1. docs/monitoring.md describes each metric.
#
# JMX quotes names and puts a backslash before " * ? and \. The exporter cannot unquote, so the
# long line in each pattern captures a name in eight pieces, without its first six escaping
# backslashes, and the label joins the pieces again. Any further backslash stays in the label.
includeObjectNames:
  - "io.iotdbwal:*"
  - "kafka.connect:type=connector-metrics,*"
  - "kafka.connect:type=connector-task-metrics,*"
  - "kafka.connect:type=source-task-metrics,*"
  - "kafka.connect:type=connect-coordinator-metrics,*"
  - "kafka.connect:type=connect-metrics,*"

rules:
  - pattern: |-
      (?x) ^io\.iotdbwal<type=region,\ connector="
      ([^"\\]*)(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+((?:\\.[^"\\]*)*+)
      ",\ node=(\d+),\ region="
      ([^"\\]*)(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+((?:\\.[^"\\]*)*+)
      "><>(?:wal_)?(gap|file_gap|file_gap_entries):
    attrNameSnakeCase: true
    name: subscription_consensus_wal_$18
    help: What was skipped in a region's WAL, cumulative across restarts.
    type: GAUGE
    labels: &region
      connector: &connector "$1$2$3$4$5$6$7$8"
      node: "$9"
      region: "$10$11$12$13$14$15$16$17"

  - pattern: |-
      (?x) ^io\.iotdbwal<type=region,\ connector="
      ([^"\\]*)(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+((?:\\.[^"\\]*)*+)
      ",\ node=(\d+),\ region="
      ([^"\\]*)(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+((?:\\.[^"\\]*)*+)
      "><>(\w+):\ -?\d+$
    attrNameSnakeCase: true
    name: iotdb_wal_$18
    help: Progress in reading a region's WAL.
    type: GAUGE
    labels: *region

  - pattern: |-
      (?x) ^io\.iotdbwal<type=gap,\ connector="
      ([^"\\]*)(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+((?:\\.[^"\\]*)*+)
      ",\ node=(\d+),\ region="
      ([^"\\]*)(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+((?:\\.[^"\\]*)*+)
      ",\ cause=(\w+)><>Open:
    name: iotdb_wal_open_gaps_by_cause
    help: A region's gaps of one cause that are neither repaired nor acknowledged.
    type: GAUGE
    labels:
      connector: *connector
      node: "$9"
      region: "$10$11$12$13$14$15$16$17"
      cause: "$18"

  - pattern: |-
      (?x) ^io\.iotdbwal<type=slot,\ connector="
      ([^"\\]*)(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+((?:\\.[^"\\]*)*+)
      ",\ node=(\d+)><>LinkFailures:
    name: iotdb_wal_link_failures
    help: WAL files that IoTDB has and that the slot has failed to link.
    type: GAUGE
    labels:
      connector: *connector
      node: "$9"

  - pattern: |-
      (?x) ^io\.iotdbwal<type=slot,\ connector="
      ([^"\\]*)(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+((?:\\.[^"\\]*)*+)
      ",\ node=(\d+)><>(\w+):\ -?\d+$
    attrNameSnakeCase: true
    name: iotdb_wal_slot_$10
    help: State of the slot, which keeps WAL files until they are published.
    type: GAUGE
    labels:
      connector: *connector
      node: "$9"

  - pattern: |-
      (?x) ^io\.iotdbwal<type=task,\ connector="
      ([^"\\]*)(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+((?:\\.[^"\\]*)*+)
      ",\ node=(\d+),\ task=(\d+)><>Regions:
    name: iotdb_wal_regions
    help: Regions that a running task reads.
    type: GAUGE
    labels:
      connector: *connector
      node: "$9"
      task: "$10"

  - pattern: |-
      (?x) ^io\.iotdbwal<type=connection,\ connector="
      ([^"\\]*)(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+((?:\\.[^"\\]*)*+)
      ",\ node=(\d+),\ task=(\d+)><>Connected:
    name: iotdb_wal_connected
    help: 1 if a task's last poll of IoTDB's catalog got whole answers, else 0.
    type: GAUGE
    labels:
      connector: *connector
      node: "$9"
      task: "$10"

  - pattern: |-
      (?x) ^io\.iotdbwal<type=ownership,\ connector="
      ([^"\\]*)(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+((?:\\.[^"\\]*)*+)
      ",\ node=(\d+),\ cluster="
      ([^"\\]*)(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+((?:\\.[^"\\]*)*+)
      ",\ region="
      ([^"\\]*)(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+((?:\\.[^"\\]*)*+)
      "><>(\w+):\ -?\d+$
    attrNameSnakeCase: true
    name: iotdb_wal_$26
    help: What a node knows of a region's owner, under replicated.inserts=owner.
    type: GAUGE
    labels:
      connector: *connector
      node: "$9"
      cluster: "$10$11$12$13$14$15$16$17"
      region: "$18$19$20$21$22$23$24$25"

  # Connect's MBeans outlive a failed task, unlike ours. It quotes only names with special characters.
  - pattern: |-
      (?x) ^kafka\.connect<type=connector-task-metrics,\ connector="?
      ([^"\\]*)(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+((?:\\.[^"\\]*)*+)
      "?,\ task=(\d+)><>status:\ (\w+)$
    name: kafka_connect_task_status
    help: 1 for the status that Connect reports for a task.
    type: GAUGE
    value: 1
    labels:
      connector: *connector
      task: "$9"
      status: "$10"

  - pattern: |-
      (?x) ^kafka\.connect<type=connector-metrics,\ connector="?
      ([^"\\]*)(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+((?:\\.[^"\\]*)*+)
      "?><>(?:connector-)?(status|class):\ ([\w.$]+)$
    name: kafka_connect_connector_$9
    help: 1 for the $9 that Connect reports for a connector.
    type: GAUGE
    value: 1
    labels:
      connector: *connector
      "$9": "$10"

  # These two show a Kafka that is slow or refuses records. They go with the task in an outage.
  - pattern: |-
      (?x) ^kafka\.connect<type=source-task-metrics,\ connector="?
      ([^"\\]*)(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+((?:\\.[^"\\]*)*+)
      "?,\ task=(\d+)><>source-record-active-count:
    name: kafka_connect_task_unacknowledged_records
    help: Records that a source task has produced and that Kafka has not acknowledged.
    type: GAUGE
    labels:
      connector: *connector
      task: "$9"

  - pattern: |-
      (?x) ^kafka\.connect<type=connector-task-metrics,\ connector="?
      ([^"\\]*)(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+(?:\\(.[^"\\]*))?+((?:\\.[^"\\]*)*+)
      "?,\ task=(\d+)><>offset-commit-failure-percentage:
    name: kafka_connect_task_offset_commit_failure_ratio
    help: The share of a task's recent offset commits that failed, from 0 to 1.
    type: GAUGE
    labels:
      connector: *connector
      task: "$9"

  # These two belong to a distributed worker itself, so they stay when it stops its tasks in an outage.
  - pattern: '^kafka\.connect<type=connect-coordinator-metrics, client-id=.*><>last-heartbeat-seconds-ago:'
    name: kafka_connect_worker_seconds_since_heartbeat
    help: Time since the worker last sent a heartbeat to its group's coordinator in Kafka.
    type: GAUGE

  - pattern: '^kafka\.connect<type=connect-metrics, client-id=.*><>connection-count:'
    name: kafka_connect_worker_broker_connections
    help: Connections to Kafka's brokers that the worker holds for its group membership.
    type: GAUGE
