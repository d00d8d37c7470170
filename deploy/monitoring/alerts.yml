# Prometheus alert rules. Add this file to `rule_files`, and scrape every worker's /metrics.
groups:
  - name: topicstars
    rules:
      - alert: TopicstarsLagGrowing
        expr: |
          sum by (stage) (topicstars_lag_messages) > 1000
          and sum by (stage) (deriv(topicstars_lag_messages[10m])) >= 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.stage }} is not catching up. Add workers to it."

      - alert: TopicstarsDeadLetters
        expr: sum by (stage) (increase(topicstars_dead_letters_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.stage }} refused records. See `topicstars dead list`."

      - alert: TopicstarsCommitsStalled
        expr: max by (stage) (topicstars_commit_stall_seconds) > 60
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "A {{ $labels.stage }} has work but commits nothing. Restart it."

      - alert: TopicstarsStagePaused
        expr: max by (stage) (topicstars_waiting) == 1
        for: 30m
        labels: {severity: critical}
        annotations:
          summary: "The {{ $labels.stage }} waits for a model or MongoDB. See `topicstars status`."

      # Lag comes from the workers themselves, so a stage with none would raise no other alert.
      - alert: TopicstarsStageDown
        expr: |
          max by (stage) (topicstars_ready) == 0
          or absent(topicstars_ready{stage="cleaner"})
          or absent(topicstars_ready{stage="tagger"})
          or absent(topicstars_ready{stage="scorer"})
          or absent(topicstars_ready{stage="rater"})
          or absent(topicstars_ready{stage="archiver"})
          or absent(topicstars_ready{stage="alerter"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The {{ $labels.stage }} has no ready worker. See `topicstars status`."

      # With no new reviews the trainer rightly does nothing.
      - alert: TopicstarsModelStale
        expr: |
          time() - max(topicstars_model_activated_timestamp_seconds) > 7 * 86400
          and sum(increase(topicstars_reviews_total{stage="cleaner"}[1d])) > 0
        for: 1d
        labels: {severity: warning}
        annotations:
          summary: "Reviews arrive, but the model is over a week old. See `topicstars models list`."
