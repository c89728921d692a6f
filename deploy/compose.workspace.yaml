# Moves the browser and the model's files and commands to a container of their own. With WORKSPACE_TOKEN in .env:
#   docker compose -f compose.yaml -f compose.workspace.yaml up --build --detach --wait
services:
  workspace:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      target: workspace
      args:
        BINARY: ${BINARY:-compiled}
        BASE_IMAGE: ${WORKSPACE_BASE_IMAGE:-debian:bookworm-slim}
    environment:
      # Not the API's token, since a command may be able to read it.
      TROUPE_TOKEN: ${WORKSPACE_TOKEN:?set it in deploy/.env}
      # bubblewrap needs user namespaces, which Docker's default seccomp profile refuses.
      TROUPE_NO_SANDBOX: "true"
    networks: [workspace]
    extra_hosts: ["host.docker.internal:host-gateway"]
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 4g
    pids_limit: 4096

  worker:
    environment:
      TROUPE_WORKSPACE: http://workspace:7800
      TROUPE_TOKEN: ${WORKSPACE_TOKEN}
      TROUPE_TOOLS: browser,files,terminal
    networks: [default, workspace]
    depends_on:
      workspace:
        condition: service_healthy

networks:
  # It leads to the workers and out to the site under test, and not to Redis or Prometheus.
  workspace:
