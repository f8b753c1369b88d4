# IoTDB with the connector's two sidecars. See docs/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - iotdb.yaml

patches:
  - path: sidecars.yaml

# Build docker/Dockerfile, push the image, and name it here.
images:
  - name: iotdb-wal
    newName: registry.example.com/iotdb-wal
    newTag: your-tag

configMapGenerator:
  - name: iotdb-wal
    files:
      - connector.json # Your copy of config/connector.json.
      - worker.properties
    options:
      # With a hash in the name, each change of these files would restart the DataNodes.
      disableNameSuffixHash: true
