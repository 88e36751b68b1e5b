groups:
  - name: archive
    rules:
      - alert: ArchiveDown
        expr: up{job="archive"} == 0
        for: 2m
      - alert: ArchiveErrors
        expr: increase(archive_errors_total[10m]) > 0
      - alert: ArchiveSlow
        expr: rate(archive_slow_requests_total[15m]) / rate(archive_requests_total[15m]) > 0.01
      - alert: ArchiveVolumeFilling
        expr: node_filesystem_free_bytes{mountpoint="/srv/archive"} / node_filesystem_size_bytes < 0.15
      - alert: ArchiveReplicationStale
        expr: time() - archive_job_success_seconds{task="replicate"} > 3600
      - alert: ArchiveNightlyJobFailed
        expr: time() - archive_job_success_seconds{task=~"scrub|backup"} > 26 * 3600
