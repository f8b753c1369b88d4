# One IoTDB node to try the sidecars on. It has the names that IoTDB's Helm chart uses, so the
# chart's rendered manifests can take this file's place.
apiVersion: v1
kind: Service
metadata:
  name: datanode-svc
spec:
  selector:
    app: datanode
  ports:
    - name: rpc
      port: 6667
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: datanode
spec:
  serviceName: datanode-svc
  replicas: 1
  selector:
    matchLabels:
      app: datanode
  template:
    metadata:
      labels:
        app: datanode
    spec:
      containers:
        - name: datanode
          image: apache/iotdb:2.0.1-beta-standalone
          # With the default delay, a light stream of writes may not reach the WAL file until it pauses.
          args:
            - bash
            - -c
            - |
              printf '\nwal_async_mode_fsync_delay_in_ms=1\n' >> /iotdb/conf/iotdb-system.properties
              exec entrypoint.sh all
          env:
            - name: dn_rpc_address
              value: 0.0.0.0
          ports:
            - name: rpc
              containerPort: 6667
          readinessProbe:
            tcpSocket:
              port: rpc
          volumeMounts:
            - name: map-datanode
              mountPath: /iotdb/data
              subPath: data
  volumeClaimTemplates:
    - metadata:
        name: map-datanode
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 50Gi # IoTDB's data, and slot.max.bytes.
