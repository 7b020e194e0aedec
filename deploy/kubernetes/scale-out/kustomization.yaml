# Two learners and two predictors on your own Kafka cluster. It needs the secrets gramline-tokens and gramline-kafka.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../single, predictors.yaml]
replicas:
  - {name: gramline, count: 2}
patches:
  - target: {kind: StatefulSet}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/env/-, value: {name: GRAMLINE_ROLE, value: learn}}
  - target: {kind: StatefulSet|Deployment}
    path: kafka.yaml
  - target: {kind: Service, name: gramline}
    patch: |
      - {op: add, path: /spec/selector/app.kubernetes.io~1component, value: predictor}
