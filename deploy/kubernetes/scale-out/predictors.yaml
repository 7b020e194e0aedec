apiVersion: apps/v1
kind: Deployment
metadata:
  name: gramline-predictor
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: gramline, app.kubernetes.io/component: predictor}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gramline, app.kubernetes.io/component: predictor}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: gramline
          image: gramline:0.1.0
          env:
            - {name: GRAMLINE_TOKENS_FILE, value: /run/secrets/gramline/tokens}
            - {name: GRAMLINE_ROLE, value: predict}
          ports:
            - {name: http, containerPort: 8000}
            - {name: grpc, containerPort: 8001}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            - {name: tokens, mountPath: /run/secrets/gramline, readOnly: true}
      volumes:
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        - name: tokens
          secret: {secretName: gramline-tokens}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gramline-predictor
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: gramline, app.kubernetes.io/component: predictor}
