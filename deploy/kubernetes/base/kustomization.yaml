apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: troupe
resources:
  - namespace.yaml
  - redis.yaml
  - server.yaml
  - worker.yaml
labels:
  - pairs:
      app.kubernetes.io/part-of: troupe
    includeTemplates: true
images:
  # Set newName to where you pushed the image.
  - name: troupe
    newName: troupe
    newTag: 0.1.0
configMapGenerator:
  # Any of the workers' settings. A change replaces their pods.
  - name: troupe-worker
    literals:
      - TROUPE_WORKERS=4
      - TROUPE_LOG_FORMAT=json
secretGenerator:
  # REDIS_PASSWORD, TROUPE_TOKEN and TROUPE_KEY. The name is fixed, since the PodMonitor refers to it.
  - name: troupe
    envs: [secrets.env]
    options:
      disableNameSuffixHash: true
