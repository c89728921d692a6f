# A fleet on one machine. With REDIS_PASSWORD, TROUPE_TOKEN and TROUPE_KEY in .env beside this file:
#   docker compose up --build --detach --wait --scale worker=3
name: troupe

x-troupe: &troupe
  build:
    context: ..
    dockerfile: deploy/Dockerfile
    target: service
    args:
      BINARY: ${BINARY:-compiled}
  restart: unless-stopped
  depends_on:
    redis:
      condition: service_healthy
  read_only: true
  tmpfs:
    - /tmp:mode=1777
    - /var/lib/troupe:uid=10001,gid=10001
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local

x-environment: &environment
  TROUPE_STORE: redis://:${REDIS_PASSWORD:?set it in deploy/.env}@redis:6379
  TROUPE_KEY: ${TROUPE_KEY:?set it in deploy/.env}
  TROUPE_LOG_FORMAT: json

services:
  redis:
    image: redis:7.4-alpine
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction, --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      # redis-cli exits 0 while Redis is still loading its data.
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      start_period: 1m
    volumes: ["redis:/data"]
    restart: unless-stopped
    logging: *logging

  server:
    <<: *troupe
    command: [serve, --workers, "0"]
    environment:
      <<: *environment
      TROUPE_TOKEN: ${TROUPE_TOKEN:?set it in deploy/.env}
      TROUPE_RETENTION: ${TROUPE_RETENTION:-30d}
    ports: ["${SERVER_ADDRESS:-127.0.0.1:7700}:7700"]

  worker:
    <<: *troupe
    command: [worker]
    environment:
      <<: *environment
      # Each worker would otherwise size itself for the whole machine.
      TROUPE_WORKERS: ${TROUPE_WORKERS:-4}
    # The tests' secrets, the model and its key, and any other setting.
    env_file:
      - path: worker.env
        required: false
    extra_hosts: ["host.docker.internal:host-gateway"]
    mem_limit: ${WORKER_MEMORY:-3g}

  prometheus:
    image: prom/prometheus:v3.5.0
    command: [--config.file=/etc/prometheus/troupe/prometheus.yaml, --storage.tsdb.path=/prometheus]
    volumes: ["./prometheus:/etc/prometheus/troupe:ro", "prometheus:/prometheus"]
    secrets: [token]
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped
    logging: *logging

secrets:
  token:
    environment: TROUPE_TOKEN

volumes:
  redis:
  prometheus:
