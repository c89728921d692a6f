apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: troupe
spec:
  # Gives the jobs the names that the alert rules use.
  jobLabel: app.kubernetes.io/name
  selector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [troupe-server, troupe-worker]}
  podMetricsEndpoints:
    - port: metrics
      interval: 15s
    - port: http
      interval: 15s
      authorization:
        credentials: {name: troupe, key: TROUPE_TOKEN}
