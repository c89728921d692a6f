# promtool test rules deploy/prometheus/alerts.test.yaml
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: A busy fleet whose tests fail raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="troupe-server", instance="s"}', values: 1x40}
      - {series: 'up{job="troupe-server", instance="t"}', values: 0x40}
      - {series: 'troupe_store_up', values: 1x40}
      - {series: 'troupe_fleet_workers', values: 8x40}
      - {series: 'troupe_queue_depth', values: 500x40}
      - {series: 'troupe_queue_unserved', values: 0x40}
      - {series: 'troupe_queue_oldest_wait_seconds', values: 600x40}
      - {series: 'troupe_attempts_total{verdict="failed"}', values: 0+50x40}
      - {series: 'troupe_attempts_total{verdict="error"}', values: 0+1x40}
      - {series: 'troupe_takeovers_total', values: 0x20 4x20}
      - {series: 'troupe_worker_panics_total', values: 0x40}
      - {series: 'troupe_store_latency_seconds_bucket{le="0.25"}', values: 0+4x40}
      - {series: 'troupe_store_latency_seconds_bucket{le="1"}', values: 0+4x40}
      - {series: 'troupe_store_latency_seconds_bucket{le="+Inf"}', values: 0+4x40}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: []

  - name: An idle fleet needs no workers
    interval: 1m
    input_series:
      - {series: 'up{job="troupe-server", instance="s"}', values: 1x40}
      - {series: 'troupe_fleet_workers', values: 0x40}
      - {series: 'troupe_queue_depth', values: 0x40}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: []

  - name: The last server is missed after two minutes
    interval: 1m
    input_series:
      - {series: 'up{job="troupe-server", instance="s"}', values: 1x4 0x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - {labels: '{alertname="TroupeServerDown"}', value: 1}

  - name: One failed probe of the store is let pass
    interval: 1m
    input_series:
      - {series: 'up{job="troupe-server", instance="s"}', values: 1x40}
      - {series: 'troupe_store_up{instance="s"}', values: 1 0 1 1 0x10}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 1m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="TroupeStoreDown"}', value: 1}

  - name: A fleet with no workers raises one alert
    interval: 1m
    input_series:
      - {series: 'up{job="troupe-server", instance="s"}', values: 1x40}
      - {series: 'troupe_fleet_workers', values: 0x40}
      - {series: 'troupe_queue_depth', values: 3x40}
      - {series: 'troupe_queue_unserved', values: 3x40}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="TroupeNoWorkers"}', value: 1}

  - name: Unserved threads are counted once, however many processes report them
    interval: 1m
    input_series:
      - {series: 'up{job="troupe-server", instance="s"}', values: 1x40}
      - {series: 'troupe_fleet_workers', values: 4x40}
      - {series: 'troupe_queue_unserved{instance="s"}', values: 3x40}
      - {series: 'troupe_queue_unserved{instance="w"}', values: 3x40}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 9m
        exp_samples: []
    alert_rule_test:
      - alertname: TroupeQueueUnserved
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: No live worker can take 3 waiting threads.
              description: "`troupe status BATCH` names the model or tool that they need."

  - name: A batch may wait for half an hour
    interval: 1m
    input_series:
      - {series: 'up{job="troupe-server", instance="s"}', values: 1x40}
      - {series: 'troupe_queue_oldest_wait_seconds', values: 0+60x40}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 38m
        exp_samples:
          - {labels: '{alertname="TroupeQueueSlow"}', value: 1}

  - name: Many errors raise an alert
    interval: 1m
    input_series:
      - {series: 'up{job="troupe-server", instance="s"}', values: 1x40}
      - {series: 'troupe_attempts_total{verdict="error"}', values: 0+2x40}
      - {series: 'troupe_attempts_total{verdict="passed"}', values: 0+2x40}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="TroupeAttemptsNotJudged"}', value: 1}

  - name: A few errors in a quiet fleet do not
    interval: 1m
    input_series:
      - {series: 'up{job="troupe-server", instance="s"}', values: 1x40}
      - {series: 'troupe_attempts_total{verdict="error"}', values: 0x15 2x25}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 28m
        exp_samples: []

  - name: Takeovers are summed over the fleet
    interval: 1m
    input_series:
      - {series: 'up{job="troupe-server", instance="s"}', values: 1x40}
      - {series: 'troupe_takeovers_total{instance="v"}', values: 0x15 7x25}
      - {series: 'troupe_takeovers_total{instance="w"}', values: 0x15 7x25}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="TroupeWorkersDying"}', value: 1}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 39m
        exp_samples: []

  - name: One panic is enough
    interval: 1m
    input_series:
      - {series: 'up{job="troupe-server", instance="s"}', values: 1x40}
      - {series: 'troupe_worker_panics_total{instance="w"}', values: 0x5 1x35}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - {labels: '{alertname="TroupeWorkerPanicked"}', value: 1}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: []

  - name: A store that stays slow raises an alert
    interval: 1m
    input_series:
      - {series: 'up{job="troupe-server", instance="s"}', values: 1x40}
      - {series: 'troupe_store_latency_seconds_bucket{le="0.25"}', values: 0+1x40}
      - {series: 'troupe_store_latency_seconds_bucket{le="1"}', values: 0+4x40}
      - {series: 'troupe_store_latency_seconds_bucket{le="+Inf"}', values: 0+4x40}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="TroupeStoreSlow"}', value: 1}
