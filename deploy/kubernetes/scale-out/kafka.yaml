- op: add
  path: /spec/template/spec/containers/0/env/-
  value:
    name: GRAMLINE_BOOTSTRAP_SERVERS
    valueFrom:
      secretKeyRef: {name: gramline-kafka, key: bootstrap-servers}
- op: add
  path: /spec/template/spec/containers/0/env/-
  value: {name: GRAMLINE_KAFKA_CONFIG, value: /run/secrets/kafka/kafka.properties}
- op: add
  path: /spec/template/spec/containers/0/volumeMounts/-
  value: {name: kafka, mountPath: /run/secrets/kafka, readOnly: true}
- op: add
  path: /spec/template/spec/volumes/-
  value:
    name: kafka
    secret: {secretName: gramline-kafka}
