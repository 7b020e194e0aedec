# One process with the embedded broker, whose topics are on the volume. It needs the secret gramline-tokens.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [server.yaml, service.yaml]
