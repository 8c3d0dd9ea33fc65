# Scrapes Ballast with the Prometheus Operator, as a service account that may read /metrics only.
# The pods must listen beyond loopback: give `ballast manifests` --bind-address=0.0.0.0.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: ballast-metrics
  namespace: kube-system
---
apiVersion: v1
kind: Secret
metadata:
  name: ballast-metrics
  namespace: kube-system
  annotations:
    kubernetes.io/service-account.name: ballast-metrics
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ballast-metrics
rules:
  - nonResourceURLs: [/metrics]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: ballast-metrics
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: ballast-metrics
subjects:
  - kind: ServiceAccount
    name: ballast-metrics
    namespace: kube-system
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: ballast
  namespace: kube-system
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: ballast
  podMetricsEndpoints:
    - port: https
      scheme: https
      interval: 30s
      authorization:
        credentials:
          name: ballast-metrics
          key: token
      tlsConfig:
        # The default certificate is self-signed. With --tls-cert-file, set ca and serverName instead.
        insecureSkipVerify: true
      relabelings:
        - targetLabel: job
          replacement: ballast
