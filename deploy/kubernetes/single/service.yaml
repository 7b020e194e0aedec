apiVersion: v1
kind: Service
metadata:
  name: gramline
spec:
  selector: {app.kubernetes.io/name: gramline}
  ports:
    - {name: http, port: 8000, targetPort: http}
    - {name: grpc, port: 8001, targetPort: grpc, appProtocol: kubernetes.io/h2c}
---
# Resolves to every pod, ready or not, for Prometheus.
apiVersion: v1
kind: Service
metadata:
  name: gramline-pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: gramline}
  ports:
    - {name: http, port: 8000, targetPort: http}
