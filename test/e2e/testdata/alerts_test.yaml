# For `promtool test rules`, on the rules that the chart renders into alerts.yaml.
# Each alert is checked just before it is due, when it fires, and beside series that must not fire it.
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: nothing is scraped, but for another release
    interval: 1m
    input_series:
      - {series: 'kcpedia_syncer_shards{namespace="other",job="kcpedia-syncer"}', values: 2x40}
      - {series: 'kcpedia_apiserver_mirror_available{namespace="other",job="kcpedia"}', values: 1x40}
      - {series: 'kcpedia_fleet_complete{namespace="other",job="kcpedia-fleet"}', values: 1x40}
    alert_rule_test:
      - {alertname: KcpediaNotMirroring, eval_time: 4m}
      - alertname: KcpediaNotMirroring
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: kcpedia}
            exp_annotations: {summary: No syncer is mirroring any shard.}
      - {alertname: KcpediaAPIServerDown, eval_time: 4m}
      - alertname: KcpediaAPIServerDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: kcpedia, job: kcpedia}
            exp_annotations: {summary: No apiserver answers Prometheus.}
      - {alertname: KcpediaFleetMetricsIncomplete, eval_time: 29m}
      - alertname: KcpediaFleetMetricsIncomplete
        eval_time: 30m
        exp_alerts: &incomplete
          - exp_labels: {severity: warning, namespace: kcpedia}
            exp_annotations: {summary: "No apiserver gives complete fleet metrics, so the alerts on them may miss something."}

  - name: one replica of each works, and then none
    interval: 1m
    input_series:
      - {series: 'kcpedia_syncer_shards{namespace="kcpedia",job="kcpedia-syncer",pod="a"}', values: 2x35 0x40}
      - {series: 'kcpedia_syncer_shards{namespace="kcpedia",job="kcpedia-syncer",pod="b"}', values: 0x75}
      - {series: 'kcpedia_apiserver_mirror_available{namespace="kcpedia",job="kcpedia",pod="a"}', values: 1x75}
      - {series: 'kcpedia_apiserver_mirror_available{namespace="kcpedia",job="kcpedia",pod="b"}', values: 0x75}
      - {series: 'kcpedia_fleet_complete{namespace="kcpedia",job="kcpedia-fleet",pod="a"}', values: 1x35 0x40}
      - {series: 'kcpedia_fleet_complete{namespace="kcpedia",job="kcpedia-fleet",pod="b"}', values: 0x75}
    alert_rule_test:
      - {alertname: KcpediaNotMirroring, eval_time: 35m}
      - alertname: KcpediaNotMirroring
        eval_time: 41m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: kcpedia}
            exp_annotations: {summary: No syncer is mirroring any shard.}
      - {alertname: KcpediaAPIServerDown, eval_time: 35m}
      - {alertname: KcpediaMirrorUnavailable, eval_time: 4m}
      - alertname: KcpediaMirrorUnavailable
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: kcpedia, job: kcpedia, pod: b}
            exp_annotations: {summary: The apiserver b cannot read the database.}
      - {alertname: KcpediaFleetMetricsIncomplete, eval_time: 35m}
      - {alertname: KcpediaFleetMetricsIncomplete, eval_time: 66m, exp_alerts: *incomplete}

  - name: streams
    interval: 1m
    input_series:
      - {series: 'kcpedia_syncer_stream_phase{namespace="kcpedia",job="kcpedia-syncer",shard="beta",resource="widgets",phase="Stale"}', values: 1x40}
      - {series: 'kcpedia_syncer_stream_phase{namespace="kcpedia",job="kcpedia-syncer",shard="beta",resource="routes",phase="Stale"}', values: 1x40}
      - {series: 'kcpedia_syncer_stream_phase{namespace="kcpedia",job="kcpedia-syncer",shard="root",resource="widgets",phase="Stale"}', values: 0x40}
      - {series: 'kcpedia_syncer_stream_phase{namespace="kcpedia",job="kcpedia-syncer",shard="root",resource="widgets",phase="Live"}', values: 1x40}
      - {series: 'kcpedia_syncer_stream_phase{namespace="kcpedia",job="kcpedia-syncer",shard="root",resource="secrets",phase="Listing"}', values: 1x40}
      - {series: 'kcpedia_syncer_stream_phase{namespace="kcpedia",job="kcpedia-syncer",shard="root",resource="routes",phase="Listing"}', values: 1x20 0x20}
      # Both syncers report what the database says, and neither holds the shard gamma.
      - {series: 'kcpedia_syncer_stale_streams{namespace="kcpedia",job="kcpedia-syncer",pod="a",shard="beta"}', values: 2x40}
      - {series: 'kcpedia_syncer_stale_streams{namespace="kcpedia",job="kcpedia-syncer",pod="a",shard="root"}', values: 0x40}
      - {series: 'kcpedia_syncer_stale_streams{namespace="kcpedia",job="kcpedia-syncer",pod="a",shard="gamma"}', values: 7x40}
      - {series: 'kcpedia_syncer_stale_streams{namespace="kcpedia",job="kcpedia-syncer",pod="b",shard="gamma"}', values: 7x40}
      - {series: 'kcpedia_syncer_stream_commit_lag_seconds{namespace="kcpedia",job="kcpedia-syncer",shard="beta"}', values: 20 0 20 0 20 0 20 0}
      - {series: 'kcpedia_syncer_stream_commit_lag_seconds{namespace="kcpedia",job="kcpedia-syncer",shard="root"}', values: 90 1x7}
      - {series: 'kcpedia_syncer_stream_lag_seconds{namespace="kcpedia",job="kcpedia-syncer",shard="beta"}', values: 360+60x10}
      - {series: 'kcpedia_syncer_stream_lag_seconds{namespace="kcpedia",job="kcpedia-syncer",shard="root"}', values: 300x10}
      - {series: 'kcpedia_syncer_unmatched_resources{namespace="kcpedia",job="kcpedia-syncer",pod="a"}', values: 1x31 0x9}
      - {series: 'kcpedia_syncer_unmatched_resources{namespace="kcpedia",job="kcpedia-syncer",pod="b"}', values: 1x31 0x9}
    alert_rule_test:
      - {alertname: KcpediaStreamsStale, eval_time: 4m}
      - alertname: KcpediaStreamsStale
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: kcpedia, shard: beta}
            exp_annotations: {summary: 2 streams of the shard beta are failing or behind.}
          - exp_labels: {severity: warning, namespace: kcpedia, shard: gamma}
            exp_annotations: {summary: 7 streams of the shard gamma are failing or behind.}
      - {alertname: KcpediaWritesBehind, eval_time: 4m}
      - alertname: KcpediaWritesBehind
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: kcpedia, shard: beta}
            exp_annotations: {summary: Changes from the shard beta wait up to 20s for the database.}
      - {alertname: KcpediaStreamsLagging, eval_time: 4m}
      - alertname: KcpediaStreamsLagging
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: kcpedia, shard: beta}
            exp_annotations: {summary: A stream of the shard beta was last known to be up to date 11m 0s ago.}
      - {alertname: KcpediaListUnfinished, eval_time: 29m}
      - alertname: KcpediaListUnfinished
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: kcpedia, shard: root, resource: secrets}
            exp_annotations: {summary: The list of secrets on the shard root has not finished in 30 minutes.}
      - {alertname: KcpediaResourceUnmatched, eval_time: 29m}
      - alertname: KcpediaResourceUnmatched
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: info, namespace: kcpedia}
            exp_annotations: {summary: A name in syncer.mirror or syncer.exclude matches no resource.}
      - {alertname: KcpediaResourceUnmatched, eval_time: 33m}

  - name: commits and requests are bad for 20 minutes, and then good
    interval: 1m
    input_series:
      - {series: 'kcpedia_syncer_commit_delay_seconds_bucket{namespace="kcpedia",job="kcpedia-syncer",le="4.096"}', values: 0+90x20 1900+100x20}
      - {series: 'kcpedia_syncer_commit_delay_seconds_bucket{namespace="kcpedia",job="kcpedia-syncer",le="8.192"}', values: 0+100x41}
      - {series: 'kcpedia_syncer_commit_delay_seconds_bucket{namespace="kcpedia",job="kcpedia-syncer",le="+Inf"}', values: 0+100x41}
      - {series: 'kcpedia_apiserver_requests_total{namespace="kcpedia",job="kcpedia",verb="list",code="200"}', values: 0+60x41}
      - {series: 'kcpedia_apiserver_requests_total{namespace="kcpedia",job="kcpedia",verb="get",code="403"}', values: 0+30x41}
      - {series: 'kcpedia_apiserver_requests_total{namespace="kcpedia",job="kcpedia",verb="list",code="503"}', values: 0+5x20 100x20}
      - {series: 'kcpedia_apiserver_requests_total{namespace="kcpedia",job="kcpedia",verb="watch",code="429"}', values: 0+5x20 100x20}
      - {series: 'kcpedia_apiserver_requests_total{namespace="kcpedia",job="kcpedia",verb="other",code="503"}', values: 0+500x41}
    alert_rule_test:
      - {alertname: KcpediaCommitsSlow, eval_time: 15m}
      - alertname: KcpediaCommitsSlow
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: kcpedia}
            exp_annotations: {summary: Changes wait more than 5 s for the database.}
      - {alertname: KcpediaCommitsSlow, eval_time: 30m}
      - {alertname: KcpediaRequestsFailing, eval_time: 10m}
      - alertname: KcpediaRequestsFailing
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: kcpedia}
            exp_annotations: {summary: 10% of reads fail or are turned away.}
      - {alertname: KcpediaRequestsFailing, eval_time: 30m}

  - name: bindings, from two replicas and by workspace
    interval: 1m
    input_series:
      - {series: 'kcpedia_fleet_apibindings{namespace="kcpedia",job="kcpedia-fleet",instance="a",export="root:p:gears",health="Unhealthy",reason="NamingConflicts",workspace="root:x"}', values: 2x40}
      - {series: 'kcpedia_fleet_apibindings{namespace="kcpedia",job="kcpedia-fleet",instance="a",export="root:p:gears",health="Unhealthy",reason="NamingConflicts",workspace="root:y"}', values: 1x40}
      - {series: 'kcpedia_fleet_apibindings{namespace="kcpedia",job="kcpedia-fleet",instance="b",export="root:p:gears",health="Unhealthy",reason="NamingConflicts",workspace="root:x"}', values: 2x40}
      - {series: 'kcpedia_fleet_apibindings{namespace="kcpedia",job="kcpedia-fleet",instance="b",export="root:p:gears",health="Unhealthy",reason="NamingConflicts",workspace="root:y"}', values: 1x40}
      - {series: 'kcpedia_fleet_apibindings{namespace="kcpedia",job="kcpedia-fleet",instance="a",export="root:p:gears",health="Healthy"}', values: 90x40}
      - {series: 'kcpedia_fleet_apibindings{namespace="kcpedia",job="kcpedia-fleet",instance="a",export="root:p:levers",health="Progressing",reason="NotBound"}', values: 4x40}
      - {series: 'kcpedia_fleet_apibindings{namespace="kcpedia",job="kcpedia-fleet",instance="a",export="root:p:levers",health="Unhealthy",reason="InternalError"}', values: 1x10 stale}
      - {series: 'kcpedia_fleet_outdated_bindings{namespace="kcpedia",job="kcpedia-fleet",instance="a",export="root:p:gears",workspace="root:x"}', values: 2x40}
      - {series: 'kcpedia_fleet_outdated_bindings{namespace="kcpedia",job="kcpedia-fleet",instance="a",export="root:p:gears",workspace="root:y"}', values: 1x40}
      - {series: 'kcpedia_fleet_outdated_bindings{namespace="kcpedia",job="kcpedia-fleet",instance="b",export="root:p:gears",workspace="root:x"}', values: 2x40}
      # This export's consumers follow it in a few minutes.
      - {series: 'kcpedia_fleet_outdated_bindings{namespace="kcpedia",job="kcpedia-fleet",instance="a",export="root:p:levers"}', values: 500 200 10 0x37}
    alert_rule_test:
      - {alertname: KcpediaBindingsUnhealthy, eval_time: 14m}
      - alertname: KcpediaBindingsUnhealthy
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: kcpedia, export: "root:p:gears", reason: NamingConflicts}
            exp_annotations: {summary: "3 bindings of the export root:p:gears are unhealthy: NamingConflicts."}
      - {alertname: KcpediaConsumersOnOldSchema, eval_time: 29m}
      - alertname: KcpediaConsumersOnOldSchema
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: kcpedia, export: "root:p:gears"}
            exp_annotations: {summary: "3 bindings of the export root:p:gears are on a schema that it no longer offers."}

  - name: one workspace is stuck, and on another shard a new one is always initializing
    interval: 1m
    input_series:
      - {series: 'kcpedia_fleet_workspaces_unready_since_seconds{namespace="kcpedia",job="kcpedia-fleet",instance="a",shard="beta",phase="Initializing",type="root:team"}', values: 0x20 stale}
      - {series: 'kcpedia_fleet_workspaces_unready_since_seconds{namespace="kcpedia",job="kcpedia-fleet",instance="b",shard="beta",phase="Initializing",type="root:team"}', values: 0x20 stale}
      - {series: 'kcpedia_fleet_workspaces_unready_since_seconds{namespace="kcpedia",job="kcpedia-fleet",instance="a",shard="root",phase="Initializing",type="root:team"}', values: 0+60x30}
    alert_rule_test:
      - {alertname: KcpediaWorkspacesStuck, eval_time: 15m}
      - alertname: KcpediaWorkspacesStuck
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: kcpedia, shard: beta, phase: Initializing, type: "root:team"}
            exp_annotations: {summary: "A workspace of the type root:team has been Initializing for 16m 0s."}
      - {alertname: KcpediaWorkspacesStuck, eval_time: 22m}
