# For compose.yaml.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: troupe-server
    authorization:
      credentials_file: /run/secrets/token
    static_configs:
      - targets: ["server:7700"]

  # Docker's DNS gives the address of each of a service's containers.
  - job_name: troupe-worker
    dns_sd_configs:
      - names: [worker]
        type: A
        port: 7701
        refresh_interval: 10s
