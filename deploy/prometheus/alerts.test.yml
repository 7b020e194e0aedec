# promtool test rules alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: a restart is no outage
    interval: 1m
    input_series:
      - {series: 'up{job="gramline", instance="ill"}', values: 0x9}
      - {series: 'up{job="gramline", instance="well"}', values: 1 0 0 1x6}
      - {series: 'up{job="other", instance="ill"}', values: 0x9}
    alert_rule_test:
      - {alertname: GramlineDown, eval_time: 1m, exp_alerts: []}
      - alertname: GramlineDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, job: gramline, instance: ill}
            exp_annotations: {summary: "ill cannot be scraped."}

  - name: silence from Kafka
    interval: 1m
    input_series:
      - {series: 'gramline_kafka_silence_seconds{job="gramline", instance="ill"}', values: 0+60x9}
      - {series: 'gramline_kafka_silence_seconds{job="gramline", instance="well"}', values: 1x9}
    alert_rule_test:
      - {alertname: GramlineKafkaSilent, eval_time: 1m, exp_alerts: []}
      - alertname: GramlineKafkaSilent
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, job: gramline, instance: ill}
            exp_annotations: {summary: "ill does not hear from Kafka, so its models do not change."}

  - name: a caller's own mistakes are no failures
    interval: 1m
    input_series:
      - {series: 'gramline_calls_total{job="gramline", instance="ill", code="OK"}', values: 0+100x20}
      - {series: 'gramline_calls_total{job="gramline", instance="well", code="OK"}', values: 0+100x20}
      - {series: 'gramline_calls_total{job="gramline", instance="ill", code="INTERNAL"}', values: 0+5x20}
      - {series: 'gramline_calls_total{job="gramline", instance="well", code="INTERNAL"}', values: 0x20}
      - {series: 'gramline_calls_total{job="gramline", instance="well", code="NOT_FOUND"}', values: 0+50x20}
      - {series: 'gramline_calls_total{job="gramline", instance="well", code="UNAVAILABLE", method="/v2/models/:model/ready"}', values: 0+50x20}
    alert_rule_test:
      - {alertname: GramlineCallsFailing, eval_time: 9m, exp_alerts: []}
      - alertname: GramlineCallsFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, job: gramline, instance: ill}
            exp_annotations: {summary: "ill fails over 1% of its calls."}

  - name: a few refusals are no overload
    interval: 1m
    input_series:
      - {series: 'gramline_calls_total{job="gramline", instance="ill", code="OK"}', values: 0+1000x20}
      - {series: 'gramline_calls_total{job="gramline", instance="well", code="OK"}', values: 0+1000x20}
      - {series: 'gramline_calls_total{job="gramline", instance="ill", code="RESOURCE_EXHAUSTED"}', values: 0+50x20}
      - {series: 'gramline_calls_total{job="gramline", instance="well", code="RESOURCE_EXHAUSTED"}', values: 0+1x20}
    alert_rule_test:
      - {alertname: GramlineOverloaded, eval_time: 9m, exp_alerts: []}
      - alertname: GramlineOverloaded
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: gramline, instance: ill}
            exp_annotations: {summary: "ill refuses over 1% of its calls for want of room."}

  - name: only predictions need to be quick
    interval: 1m
    input_series:
      - {series: 'gramline_call_duration_seconds_bucket{job="gramline", instance="ill", method="Predict", le="0.25"}', values: 0+90x20}
      - {series: 'gramline_call_duration_seconds_bucket{job="gramline", instance="well", method="Predict", le="0.25"}', values: 0+100x20}
      - {series: 'gramline_call_duration_seconds_bucket{job="gramline", instance="ill", method="Predict", le="1"}', values: 0+100x20}
      - {series: 'gramline_call_duration_seconds_bucket{job="gramline", instance="well", method="Predict", le="1"}', values: 0+100x20}
      - {series: 'gramline_call_duration_seconds_bucket{job="gramline", instance="ill", method="Predict", le="+Inf"}', values: 0+100x20}
      - {series: 'gramline_call_duration_seconds_bucket{job="gramline", instance="well", method="Predict", le="+Inf"}', values: 0+100x20}
      - {series: 'gramline_call_duration_seconds_bucket{job="gramline", instance="well", method="AwaitLearned", le="+Inf"}', values: 0+100x20}
    alert_rule_test:
      - {alertname: GramlinePredictionsSlow, eval_time: 9m, exp_alerts: []}
      - alertname: GramlinePredictionsSlow
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, job: gramline, instance: ill}
            exp_annotations: {summary: "ill takes over 250 ms for 1% of its predictions."}

  - name: rows forgotten long ago are left in peace
    interval: 1m
    input_series:
      - {series: 'gramline_forgotten_rows_total{job="gramline", instance="ill"}', values: 0x4 3x9}
      - {series: 'gramline_forgotten_rows_total{job="gramline", instance="well"}', values: 7x14}
    alert_rule_test:
      - {alertname: GramlineRowsForgotten, eval_time: 4m, exp_alerts: []}
      - alertname: GramlineRowsForgotten
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: gramline, instance: ill}
            exp_annotations: {summary: "ill could not remember rows for their labels."}

  - name: a full heap
    interval: 1m
    input_series:
      - {series: 'jvm_gc_live_data_size_bytes{job="gramline", instance="ill"}', values: 90x20}
      - {series: 'jvm_gc_live_data_size_bytes{job="gramline", instance="well"}', values: 50x20}
      - {series: 'jvm_gc_max_data_size_bytes{job="gramline", instance="ill"}', values: 100x20}
      - {series: 'jvm_gc_max_data_size_bytes{job="gramline", instance="well"}', values: 100x20}
    alert_rule_test:
      - {alertname: GramlineHeapNearlyFull, eval_time: 14m, exp_alerts: []}
      - alertname: GramlineHeapNearlyFull
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, job: gramline, instance: ill}
            exp_annotations: {summary: "ill keeps over 85% of its heap alive."}

  - name: a full disk
    interval: 1m
    input_series:
      - {series: 'disk_free_bytes{job="gramline", instance="ill"}', values: 5x9}
      - {series: 'disk_free_bytes{job="gramline", instance="well"}', values: 50x9}
      - {series: 'disk_total_bytes{job="gramline", instance="ill"}', values: 100x9}
      - {series: 'disk_total_bytes{job="gramline", instance="well"}', values: 100x9}
    alert_rule_test:
      - {alertname: GramlineDiskNearlyFull, eval_time: 4m, exp_alerts: []}
      - alertname: GramlineDiskNearlyFull
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, job: gramline, instance: ill}
            exp_annotations: {summary: "The data directory of ill has under 10% free."}

  - name: a loss in a running learner
    interval: 1m
    input_series:
      - {series: 'gramline_retention_losses_total{job="gramline", instance="ill"}', values: 0x4 1x4}
      - {series: 'gramline_retention_losses_total{job="gramline", instance="well"}', values: 1x9}
      - {series: 'process_uptime_seconds{job="gramline", instance="ill"}', values: 9000+60x9}
      - {series: 'process_uptime_seconds{job="gramline", instance="well"}', values: 9000+60x9}
    alert_rule_test:
      - {alertname: GramlineRecordsLost, eval_time: 4m, exp_alerts: []}
      - alertname: GramlineRecordsLost
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, job: gramline, instance: ill}
            exp_annotations: {summary: "ill found that Kafka removed records before they were learnt."}

  - name: a loss before the first scrape
    interval: 1m
    input_series:
      - {series: 'gramline_retention_losses_total{job="gramline", instance="ill"}', values: 1x70}
      - {series: 'gramline_retention_losses_total{job="gramline", instance="well"}', values: 0x70}
      - {series: 'process_uptime_seconds{job="gramline", instance="ill"}', values: 10+60x70}
      - {series: 'process_uptime_seconds{job="gramline", instance="well"}', values: 10+60x70}
    alert_rule_test:
      - {alertname: GramlineRecordsLost, eval_time: 65m, exp_alerts: []}
      - alertname: GramlineRecordsLost
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: critical, job: gramline, instance: ill}
            exp_annotations: {summary: "ill found that Kafka removed records before they were learnt."}

  - name: a lag that comes and goes is no stall
    interval: 1m
    input_series:
      - {series: 'gramline_lag_samples{job="gramline", instance="a"}', values: 1+1x15}
      - {series: 'gramline_lag_samples{job="gramline-well", instance="b"}', values: 40 30 50 40 30 50 40 30 50 40 30 50 40 30 50 40 30 50}
      - {series: 'gramline_lag_samples{job="gramline-idle", instance="c"}', values: 0x15}
    alert_rule_test:
      - {alertname: GramlineLearningStalled, eval_time: 9m, exp_alerts: []}
      - alertname: GramlineLearningStalled
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job: gramline}
            exp_annotations: {summary: "Samples wait, and their number does not fall."}

  - name: a burst is no lasting lag
    interval: 1m
    input_series:
      - {series: 'gramline_lag_samples{job="gramline", instance="a"}', values: 200000x20}
      - {series: 'gramline_lag_samples{job="gramline-well", instance="b"}', values: 200000x9 10x10}
    alert_rule_test:
      - {alertname: GramlineLagHigh, eval_time: 14m, exp_alerts: []}
      - alertname: GramlineLagHigh
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, job: gramline}
            exp_annotations: {summary: "Over 100,000 samples wait to be served."}

  - name: one bad batch is no stream of dead letters
    interval: 1m
    input_series:
      - {series: 'gramline_dead_letters_total{job="gramline", instance="a"}', values: 0+2x25}
      - {series: 'gramline_dead_letters_total{job="gramline-well", instance="b"}', values: 0 0 500x23}
    alert_rule_test:
      - {alertname: GramlineDeadLetters, eval_time: 14m, exp_alerts: []}
      - alertname: GramlineDeadLetters
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: gramline}
            exp_annotations: {summary: "Records keep being dead-lettered."}

  - name: one alert for a model, however many processes report it
    interval: 1m
    input_series:
      - {series: 'gramline_model_failed_keys{job="gramline", instance="a", model="ill"}', values: 2x5}
      - {series: 'gramline_model_failed_keys{job="gramline", instance="b", model="ill"}', values: 2x5}
      - {series: 'gramline_model_failed_keys{job="gramline", instance="a", model="well"}', values: 0x5}
    alert_rule_test:
      - {alertname: GramlineKeysFailed, eval_time: 0m, exp_alerts: []}
      - alertname: GramlineKeysFailed
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, job: gramline, model: ill}
            exp_annotations: {summary: "Keys of ill have failed."}

  - name: labels that nothing predicts are no fault
    interval: 1m
    input_series:
      - {series: 'gramline_model_error{job="gramline", instance="a", model="ill"}', values: 15x70}
      - {series: 'gramline_model_error{job="gramline", instance="b", model="ill"}', values: 15x70}
      - {series: 'gramline_model_error{job="gramline", instance="a", model="well"}', values: 10.3x70}
      - {series: 'gramline_model_baseline_error{job="gramline", instance="a", model="ill"}', values: 10x70}
      - {series: 'gramline_model_baseline_error{job="gramline", instance="b", model="ill"}', values: 10x70}
      - {series: 'gramline_model_baseline_error{job="gramline", instance="a", model="well"}', values: 10x70}
    alert_rule_test:
      - {alertname: GramlineWorseThanBaseline, eval_time: 59m, exp_alerts: []}
      - alertname: GramlineWorseThanBaseline
        eval_time: 61m
        exp_alerts:
          - exp_labels: {severity: warning, job: gramline, model: ill}
            exp_annotations: {summary: "ill predicts worse than a naive rule."}

  - name: narrow intervals
    interval: 1m
    input_series:
      - {series: 'gramline_model_coverage_ratio{job="gramline", instance="a", model="ill"}', values: 0.6x70}
      - {series: 'gramline_model_coverage_ratio{job="gramline", instance="b", model="ill"}', values: 0.6x70}
      - {series: 'gramline_model_coverage_ratio{job="gramline", instance="a", model="well"}', values: 0.89x70}
    alert_rule_test:
      - {alertname: GramlineCoverageLow, eval_time: 59m, exp_alerts: []}
      - alertname: GramlineCoverageLow
        eval_time: 61m
        exp_alerts:
          - exp_labels: {severity: warning, job: gramline, model: ill}
            exp_annotations: {summary: "The 90% intervals of ill hold under 80% of the labels."}
