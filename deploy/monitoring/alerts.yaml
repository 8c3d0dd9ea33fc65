# Prometheus alert rules for Ballast. They expect its instances under job="ballast".
groups:
  - name: ballast
    rules:
      - alert: BallastDown
        expr: absent(up{job="ballast"} == 1)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No Ballast instance answers.
          description: Its controllers may not be running. Check its pods, and that Prometheus may read /metrics.

      - alert: BallastNoLeader
        expr: max by (name) (leader_election_master_status{job="ballast"}) == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: No instance holds Lease {{ $labels.name }}.
          description: Its controllers are not running. An instance's log says why it cannot use the Lease.

      - alert: BallastTwoWriters
        # A stand-down can end after a minute and return at the next write, so the alert lingers.
        expr: max by (controller) (max_over_time(ballast_two_writers{job="ballast"}[5m])) == 1
        labels:
          severity: critical
        annotations:
          summary: The stock manager also runs {{ $labels.controller }}, so Ballast's has stood down.
          description: Add -{{ $labels.controller }} to kube-controller-manager's --controllers on every node, and in kubeadm-config.

      - alert: BallastControllersRunNowhere
        expr: max(ballast_controllers_running_nowhere{job="ballast"}) > 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $value }} controllers that a cluster needs run nowhere."
          description: Ballast leaves them to kube-controller-manager, whose Lease has lapsed. Its log names them. Start the stock manager, or give them to Ballast.

      - alert: BallastControllerNotReady
        expr: >-
          min by (controller) (ballast_controller_ready{job="ballast"}) == 0
          unless on (controller) ballast_two_writers{job="ballast"} == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.controller }} is not ready."
          description: It has failed, lacks a permission or cannot fill its caches. See /readyz?verbose and the log.

      - alert: BallastWatchSilent
        expr: max by (instance, resource) (ballast_watch_age_seconds{job="ballast"}) > 300
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The watch of {{ $labels.resource }} on {{ $labels.instance }} has gone silent.
          description: Reopening it has not helped. Check the API server and any proxy in front of it.

      - alert: BallastBreakerOpen
        expr: max(ballast_open_breakers{job="ballast"}) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Writes in some namespace keep timing out or failing.
          description: The usual cause is an admission webhook. The log names the namespace and the error.

      - alert: BallastReconcileStuck
        expr: max by (name) (workqueue_longest_running_processor_seconds{job="ballast"}) > 600
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A reconcile in queue {{ $labels.name }} has run for over ten minutes.
          description: Its object gets no other until it ends. Restart the leader, and report the log.

      - alert: BallastZoneUnhealthy
        expr: min by (zone) (node_collector_zone_health{job="ballast"}) <= 45
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Most nodes of zone {{ $labels.zone }} are not ready.
          description: Evictions there are slowed or stopped. Check the network between those nodes and the API server.

      - alert: BallastPodRangesRunningOut
        expr: max by (clusterCIDR) (node_ipam_controller_cidrset_usage_cidrs{job="ballast"}) > 0.9
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Over 90% of the pod ranges in {{ $labels.clusterCIDR }} are taken.
          description: A node that gets none never becomes ready. Remove old Node objects, or widen --cluster-cidr.

      - alert: BallastVolumeForceDetached
        expr: sum(increase(attach_detach_controller_attachdetach_controller_forced_detaches_total{job="ballast"}[15m])) > 0
        labels:
          severity: warning
        annotations:
          summary: A volume was detached while its node still listed it as in use.
          description: Make sure that the node is off before it can write again, and check the file system.

      - alert: BallastJobsNotReconciled
        expr: sum(rate(job_controller_job_syncs_total{job="ballast", result="error"}[5m])) / sum(rate(job_controller_job_syncs_total{job="ballast"}[5m])) > 0.5
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: Most reconciles of Jobs fail.
          description: The Jobs' events and the log give the cause, often a quota or a webhook.
