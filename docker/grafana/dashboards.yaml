apiVersion: 1
providers:
  - name: iotdb-wal
    type: file
    options:
      path: /etc/grafana/dashboards
