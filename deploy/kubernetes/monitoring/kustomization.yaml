# The base, scraped by the Prometheus Operator.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: troupe
resources:
  - ../base
  - pod-monitor.yaml
