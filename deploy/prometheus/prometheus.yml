global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # One job holds all the processes of one installation. The rules expect its name to start with "gramline".
  - job_name: gramline
    authorization:
      credentials_file: /run/secrets/monitor_token
    static_configs:
      - targets: ["learner:8000", "predictor:8000"]
