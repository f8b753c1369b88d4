global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - prometheus-alerts.yaml

scrape_configs:
  - job_name: iotdb-wal
    static_configs:
      - targets: ["connect:9404", "pin:9405"]
