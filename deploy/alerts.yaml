# Prometheus rules, for Flink's Prometheus reporter with its default scopes.
# docs/runbook.md says what to do about each.
groups:
  - name: millrace
    rules:
      - alert: MillraceDown
        expr: absent(flink_jobmanager_job_operator_coordinator_enumerator_openFindings)
        for: 5m
        labels: {severity: page}
        annotations: {summary: No Millrace job is running.}
      - alert: MillraceLagging
        expr: flink_taskmanager_job_task_operator_shard_lagMillis > 5 * 60 * 1000
        for: 5m
        labels: {severity: page}
        annotations: {summary: "Shard {{ $labels.shard }} of {{ $labels.job_name }} is over five minutes behind, or silent."}
      - alert: MillraceBinlogExpiring
        expr: flink_taskmanager_job_task_operator_shard_binlogSecondsLeft < 6 * 3600
        for: 5m
        labels: {severity: page}
        annotations: {summary: "The binlog that shard {{ $labels.shard }} still needs expires within six hours."}
      - alert: MillraceCheckpointsStalled
        expr: delta(flink_jobmanager_job_numberOfCompletedCheckpoints{job_name=~"millrace.*"}[10m]) == 0
        labels: {severity: page}
        annotations: {summary: "{{ $labels.job_name }} has completed no checkpoint in ten minutes."}
      - alert: MillraceRetrying
        expr: delta(flink_taskmanager_job_task_operator_shard_retries[10m]) > 10 or delta(flink_taskmanager_job_task_operator_retries[10m]) > 10
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.job_name }} keeps retrying Vitess or ClickHouse."}
      - alert: MillraceFindings
        expr: flink_jobmanager_job_operator_coordinator_enumerator_openFindings > 0
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.job_name }} has warnings. Run millrace status."}
      - alert: MillraceTablePaused
        expr: flink_jobmanager_job_operator_coordinator_enumerator_tablesPaused > 0
        for: 15m
        labels: {severity: page}
        annotations: {summary: "A table of {{ $labels.job_name }} is paused, and falls behind."}
      - alert: MillraceDeadLetters
        expr: delta(flink_taskmanager_job_task_operator_numRecordsSendErrors{job_name=~"millrace.*"}[10m]) > 0
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.job_name }} is setting rows aside."}
