# docs/operations.md says what to do about each. Every process reports all models, so rules take the maximum over a job.
groups:
  - name: gramline-processes
    rules:
      - alert: GramlineDown
        expr: up{job=~"gramline.*"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped."
      - alert: GramlineKafkaSilent
        expr: gramline_kafka_silence_seconds > 30
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not hear from Kafka, so its models do not change."
      - alert: GramlineCallsFailing
        expr: |
          sum by (job, instance) (rate(gramline_calls_total{code=~"INTERNAL|UNAVAILABLE|UNKNOWN|DATA_LOSS", method!~".*/ready"}[5m]))
            / sum by (job, instance) (rate(gramline_calls_total[5m])) > 0.01
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} fails over 1% of its calls."
      - alert: GramlineOverloaded
        expr: |
          sum by (job, instance) (rate(gramline_calls_total{code="RESOURCE_EXHAUSTED"}[5m]))
            / sum by (job, instance) (rate(gramline_calls_total[5m])) > 0.01
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refuses over 1% of its calls for want of room."
      - alert: GramlinePredictionsSlow
        expr: |
          histogram_quantile(0.99, sum by (job, instance, le)
            (rate(gramline_call_duration_seconds_bucket{method=~"Predict|ModelInfer|/v1/predict|.*/infer"}[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} takes over 250 ms for 1% of its predictions."
      - alert: GramlineRowsForgotten
        expr: increase(gramline_forgotten_rows_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} could not remember rows for their labels."
      - alert: GramlineHeapNearlyFull
        expr: jvm_gc_live_data_size_bytes{job=~"gramline.*"} / jvm_gc_max_data_size_bytes > 0.85
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps over 85% of its heap alive."
      - alert: GramlineDiskNearlyFull
        expr: disk_free_bytes{job=~"gramline.*"} / disk_total_bytes < 0.1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The data directory of {{ $labels.instance }} has under 10% free."

  - name: gramline-learning
    rules:
      - alert: GramlineRecordsLost
        # A loss is most often found as a learner starts, before any scrape has seen a 0.
        expr: |
          increase(gramline_retention_losses_total[1h]) > 0
            or (gramline_retention_losses_total > 0 and process_uptime_seconds < 3600)
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} found that Kafka removed records before they were learnt."
      - alert: GramlineLearningStalled
        # resets() counts the times that the lag fell.
        expr: max by (job) (gramline_lag_samples > 0 and resets(gramline_lag_samples[5m]) == 0)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "Samples wait, and their number does not fall."
      - alert: GramlineLagHigh
        expr: max by (job) (gramline_lag_samples) > 100000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Over 100,000 samples wait to be served."
      - alert: GramlineDeadLetters
        expr: max by (job) (rate(gramline_dead_letters_total[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Records keep being dead-lettered."

  - name: gramline-models
    rules:
      - alert: GramlineKeysFailed
        expr: max by (job, model) (gramline_model_failed_keys) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Keys of {{ $labels.model }} have failed."
      - alert: GramlineWorseThanBaseline
        expr: max by (job, model) (gramline_model_error / gramline_model_baseline_error) > 1.1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.model }} predicts worse than a naive rule."
      - alert: GramlineCoverageLow
        expr: max by (job, model) (gramline_model_coverage_ratio) < 0.8
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The 90% intervals of {{ $labels.model }} hold under 80% of the labels."
