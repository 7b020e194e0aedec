apiVersion: 1
providers:
  - name: gramline
    type: file
    options:
      path: /etc/grafana/dashboards
