# The base and its monitoring, with workers that KEDA scales.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: troupe
resources:
  - ../monitoring
  - scaled-object.yaml
