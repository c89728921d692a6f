apiVersion: v1
kind: Namespace
metadata:
  name: troupe
  labels:
    pod-security.kubernetes.io/enforce: restricted
