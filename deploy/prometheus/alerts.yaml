# For one fleet, scraped as the jobs troupe-server and troupe-worker. A test that fails is the site's affair, and no alert.
groups:
  - name: troupe
    rules:
      - alert: TroupeServerDown
        expr: absent(up{job="troupe-server"} == 1)
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "No Troupe server answers."
          description: "Nothing can be submitted through the API. Check the server's log, and the token that Prometheus sends."

      - alert: TroupeStoreDown
        expr: troupe_store_up == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot reach the store."
          description: "It can neither take tests nor record them."

      - alert: TroupeNoWorkers
        expr: max(troupe_fleet_workers) == 0 and max(troupe_queue_depth) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Tests wait, and no worker is alive."
          description: "Start a worker, or read why the last one exited."

      - alert: TroupeQueueUnserved
        expr: max(troupe_queue_unserved) > 0 and max(troupe_fleet_workers) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "No live worker can take {{ $value }} waiting threads."
          description: "`troupe status BATCH` names the model or tool that they need."

      - alert: TroupeQueueSlow
        expr: max(troupe_queue_oldest_wait_seconds) > 1800
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "A batch still has tests waiting after {{ $value | humanizeDuration }}."
          description: "Add workers, or look for batches of a higher priority."

      - alert: TroupeAttemptsNotJudged
        expr: >-
          sum(increase(troupe_attempts_total{verdict="error"}[15m])) / sum(increase(troupe_attempts_total[15m])) > 0.2
          and sum(increase(troupe_attempts_total[15m])) >= 10
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of attempts could not be judged."
          description: "The dashboard groups them by cause. Run `troupe doctor` on a worker."

      - alert: TroupeWorkersDying
        expr: sum(increase(troupe_takeovers_total[15m])) > 10
        labels:
          severity: warning
        annotations:
          summary: "Threads are being taken over from expired leases."
          description: "Workers are killed, frozen or cut off from the store. Look for the out-of-memory killer."

      - alert: TroupeWorkerPanicked
        expr: increase(troupe_worker_panics_total[15m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "A worker panicked in {{ $labels.instance }}."
          description: "It was replaced. This is a fault in Troupe, and the log says where."

      - alert: TroupeStoreSlow
        expr: histogram_quantile(0.9, sum by (le) (rate(troupe_store_latency_seconds_bucket[10m]))) > 0.25
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The store is slow to answer."
          description: "Every step waits for it. Check its disk and memory, and the network."
