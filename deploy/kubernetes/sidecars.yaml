# A patch that adds pin and a Connect worker to the DataNode's pods.
#
# A container that has exited or fails a probe makes its pod unready, which takes IoTDB out of its
# Service. So neither has a probe, and keep-running restarts their programs inside the container.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: datanode
spec:
  template:
    spec:
      terminationGracePeriodSeconds: 120
      initContainers:
        - name: pin
          image: iotdb-wal
          # This makes it a native sidecar, which starts before the DataNode and stops after it.
          restartPolicy: Always
          command: [keep-running, start-pin]
          ports:
            - name: pin-metrics
              containerPort: 9405
          resources:
            requests: {cpu: 50m, memory: 256Mi}
          securityContext:
            runAsUser: 0 # Hard links need IoTDB's user, and its image runs as root.
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            # One mount for datanode/ and wal-slots/, since links cannot cross mounts.
            - {name: map-datanode, subPath: data, mountPath: /opt/iotdb/data}
            - {name: iotdb-wal, mountPath: /etc/iotdb-wal, readOnly: true}
      containers:
        - name: datanode # Listed so that it stays the first container, which kubectl picks by default.
        - name: connect
          image: iotdb-wal
          command:
            - bash
            - -c
            - |
              # A connector that is created before the DataNode's first start would fail.
              (
                until grep -qs ^data_node_id= /opt/iotdb/data/datanode/system/system.properties; do sleep 1; done
                until register-connector http://127.0.0.1:8083 /etc/iotdb-wal/connector.json; do sleep 60; done
              ) &
              exec keep-running start-worker
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: POD_NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
          ports:
            - name: connect-metrics
              containerPort: 9404
          resources:
            requests: {cpu: 500m, memory: 1536Mi}
          securityContext:
            runAsUser: 0
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: map-datanode, subPath: data, mountPath: /opt/iotdb/data}
            - {name: iotdb-wal, mountPath: /etc/iotdb-wal, readOnly: true}
      volumes:
        - name: iotdb-wal
          configMap:
            name: iotdb-wal
