apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: gramline
spec:
  # With the embedded broker, a second replica would be a second installation.
  replicas: 1
  serviceName: gramline-pods
  selector:
    matchLabels: {app.kubernetes.io/name: gramline, app.kubernetes.io/component: learner}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gramline, app.kubernetes.io/component: learner}
    spec:
      # A service named gramline-kafka would otherwise set GRAMLINE_KAFKA_PORT.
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
          ports:
            - {name: http, containerPort: 8000}
            - {name: grpc, containerPort: 8001}
          # HTTP answers while the models load, so liveness needs to wait only for the JVM.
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
          # Calls still arrive until every node has heard that the pod is going.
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
        - {name: tmp, emptyDir: {}}
        - name: tokens
          secret: {secretName: gramline-tokens}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
