apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: troupe-worker
spec:
  scaleTargetRef:
    name: troupe-worker
  # Not 0: with no worker alive, every waiting thread counts as unserved.
  minReplicaCount: 1
  maxReplicaCount: 20
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown:
          # The pod that goes may be a busy one, whose tests then have to be taken over.
          stabilizationWindowSeconds: 300
  triggers:
    - type: prometheus
      metricType: AverageValue
      metadata:
        # Set this to your Prometheus.
        serverAddress: http://prometheus-operated.monitoring.svc:9090
        # Threads that run or wait, less those that more of the same workers could not take. The queue alone empties
        # as tests start, and would shrink a busy fleet. Every process reports the same values, hence max.
        query: max(troupe_fleet_workers_busy{namespace="troupe"} + troupe_queue_depth{namespace="troupe"} - troupe_queue_unserved{namespace="troupe"})
        # Threads for each pod: the same as TROUPE_WORKERS.
        threshold: "4"
        # While the store is away there are no values, and the fleet keeps its size.
        ignoreNullValues: "false"
