# Replicas behind nginx. docs/deployment.md lists the settings.
name: clustering-lab

x-confined: &confined
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

services:
  app:
    <<: *confined
    build: .
    environment:
      STREAMLIT_SERVER_COOKIE_SECRET: ${LAB_COOKIE_SECRET:?set it to a long random string}
      STREAMLIT_SERVER_BASE_URL_PATH: ${LAB_PREFIX:-}
    deploy:
      replicas: ${LAB_REPLICAS:-2}
      resources:
        limits:
          memory: 2g

  proxy:
    <<: *confined
    image: nginx:stable
    user: nginx
    entrypoint: [sh, /deploy/proxy.sh]
    # The image's own signal would wait for every websocket to close.
    stop_signal: SIGTERM
    environment:
      LISTEN: "8080"
      REPLICAS: app:8501
      PREFIX: ${LAB_PREFIX:-}
      # Unused, but a new count restarts the proxy, which looks the replicas up when it starts.
      REPLICA_COUNT: ${LAB_REPLICAS:-2}
    volumes: ["./deploy:/deploy:ro"]
    ports: ["${LAB_PORT:-8501}:8080"]
    depends_on:
      app:
        condition: service_healthy
        restart: true
