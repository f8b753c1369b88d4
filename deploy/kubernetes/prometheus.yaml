# Add this to Prometheus's configuration. The alerts expect pin and the worker in the job iotdb-wal.
scrape_configs:
  - job_name: iotdb-wal
    kubernetes_sd_configs:
      - role: pod
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_container_port_name]
        regex: pin-metrics|connect-metrics
        action: keep
      # A pod's name outlasts its address.
      - source_labels:
          - __meta_kubernetes_namespace
          - __meta_kubernetes_pod_name
          - __meta_kubernetes_pod_container_name
        separator: /
        target_label: instance
