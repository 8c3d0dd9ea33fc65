# promtool test rules alerts-test.yaml
rule_files: [alerts.yaml]
tests:
  - name: a healthy pair with a short failover raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="ballast", instance="a"}', values: 1x5 0x15}
      - {series: 'up{job="ballast", instance="b"}', values: 1x20}
      - {series: 'leader_election_master_status{job="ballast", instance="a", name="ballast"}', values: 1x5 stale}
      - {series: 'leader_election_master_status{job="ballast", instance="b", name="ballast"}', values: 0x6 1x14}
      - {series: 'ballast_controllers_running_nowhere{job="ballast", instance="b"}', values: 0x5 28 0x14}
      - {series: 'node_collector_zone_health{job="ballast", zone="a"}', values: 90x20}
      - {series: 'node_ipam_controller_cidrset_usage_cidrs{job="ballast"}', values: 0.5x20}
      - {series: 'ballast_two_writers{job="ballast", controller="deployment-controller"}', values: 0x20}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[20m])', eval_time: 20m, exp_samples: []}

  - name: each fault raises its own alert, and a stand-down only one
    interval: 1m
    input_series:
      - {series: 'leader_election_master_status{job="ballast", name="ballast"}', values: 0x20}
      - {series: 'leader_election_master_status{job="ballast", name="other-half"}', values: 1x20}
      - {series: 'ballast_controllers_running_nowhere{job="ballast"}', values: 28x20}
      - {series: 'ballast_two_writers{job="ballast", controller="deployment-controller"}', values: 1x20}
      - {series: 'ballast_controller_ready{job="ballast", controller="deployment-controller"}', values: 0x20}
      - {series: 'ballast_controller_ready{job="ballast", controller="disruption-controller"}', values: 0x20}
      - {series: 'ballast_watch_age_seconds{job="ballast", resource="pods"}', values: 0+60x20}
      - {series: 'ballast_open_breakers{job="ballast"}', values: 1x20}
    promql_expr_test:
      - expr: count by (alertname, name, controller) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="BallastDown"}', value: 1}
          - {labels: '{alertname="BallastNoLeader", name="ballast"}', value: 1}
          - {labels: '{alertname="BallastTwoWriters", controller="deployment-controller"}', value: 1}
          - {labels: '{alertname="BallastControllersRunNowhere"}', value: 1}
          - {labels: '{alertname="BallastControllerNotReady", controller="disruption-controller"}', value: 1}
          - {labels: '{alertname="BallastWatchSilent"}', value: 1}
          - {labels: '{alertname="BallastBreakerOpen"}', value: 1}

  - name: the controllers of nodes, volumes and Jobs raise their alerts
    interval: 1m
    input_series:
      - {series: 'up{job="ballast"}', values: 1x40}
      - {series: 'workqueue_longest_running_processor_seconds{job="ballast", name="job"}', values: 0+60x40}
      - {series: 'node_collector_zone_health{job="ballast", zone="a"}', values: 30x40}
      - {series: 'node_ipam_controller_cidrset_usage_cidrs{job="ballast"}', values: 0.95x40}
      - {series: 'attach_detach_controller_attachdetach_controller_forced_detaches_total{job="ballast"}', values: 0x34 1x5}
      - {series: 'job_controller_job_syncs_total{job="ballast", result="error"}', values: 0+9x40}
      - {series: 'job_controller_job_syncs_total{job="ballast", result="success"}', values: 0+1x40}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="BallastReconcileStuck"}', value: 1}
          - {labels: '{alertname="BallastZoneUnhealthy"}', value: 1}
          - {labels: '{alertname="BallastPodRangesRunningOut"}', value: 1}
          - {labels: '{alertname="BallastVolumeForceDetached"}', value: 1}
          - {labels: '{alertname="BallastJobsNotReconciled"}', value: 1}
