# For `promtool test rules`: each alert fires on its fault, and for that stage only.
rule_files: [../../deploy/monitoring/alerts.yml]
evaluation_interval: 5m

tests:
  - interval: 1m
    input_series:
      - {series: 'topicstars_lag_messages{stage="scorer"}', values: 2000+100x40}
      - {series: 'topicstars_lag_messages{stage="tagger"}', values: 90000-1000x40}
      - {series: 'topicstars_dead_letters_total{stage="cleaner"}', values: 0x30 1x10}
      - {series: 'topicstars_dead_letters_total{stage="rater"}', values: 4x40}
      - {series: 'topicstars_commit_stall_seconds{stage="rater"}', values: 0x25 60+60x15}
      - {series: 'topicstars_commit_stall_seconds{stage="scorer"}', values: 1x40}
      - {series: 'topicstars_waiting{stage="archiver"}', values: 1x40}
      - {series: 'topicstars_waiting{stage="tagger"}', values: 1x10 0x30}
      - {series: 'topicstars_ready{stage="cleaner"}', values: 1x40}
      - {series: 'topicstars_ready{stage="tagger"}', values: 1x40}
      - {series: 'topicstars_ready{stage="scorer"}', values: 1x40}
      - {series: 'topicstars_ready{stage="alerter"}', values: 1x40}
      - {series: 'topicstars_ready{stage="rater"}', values: 1x20 0x20}
      - {series: 'topicstars_ready{stage="archiver"}', values: 1x20 stale}
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples: []
      - expr: count by (alertname, stage) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="TopicstarsLagGrowing", stage="scorer"}', value: 1}
          - {labels: '{alertname="TopicstarsDeadLetters", stage="cleaner"}', value: 1}
          - {labels: '{alertname="TopicstarsCommitsStalled", stage="rater"}', value: 1}
          - {labels: '{alertname="TopicstarsStagePaused", stage="archiver"}', value: 1}
          - {labels: '{alertname="TopicstarsStageDown", stage="rater"}', value: 1}
          - {labels: '{alertname="TopicstarsStageDown", stage="archiver"}', value: 1}

  # A model that is six days old at the start, with reviews arriving for 52 hours.
  - interval: 5m
    input_series:
      - {series: 'topicstars_model_activated_timestamp_seconds{stage="tagger"}', values: -518400x1000}
      - {series: 'topicstars_reviews_total{stage="cleaner"}', values: 0+1x624 624x376}
    promql_expr_test:
      - expr: count(ALERTS{alertname="TopicstarsModelStale", alertstate="firing"})
        eval_time: 40h
        exp_samples: []
      - expr: count(ALERTS{alertname="TopicstarsModelStale", alertstate="firing"})
        eval_time: 50h
        exp_samples: [{labels: "{}", value: 1}]
      - expr: count(ALERTS{alertname="TopicstarsModelStale", alertstate="firing"})
        eval_time: 80h
        exp_samples: []
