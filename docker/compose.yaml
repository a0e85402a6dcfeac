# docs/docker.md explains it. Set DESKGYM_TOKEN and POSTGRES_PASSWORD first.
name: deskgym

x-deskgym: &deskgym
  image: deskgym
  build: {context: .., dockerfile: docker/Dockerfile}
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  shm_size: 1gb

x-shared: &shared
  DESKGYM_DATABASE_URL: postgres://deskgym:${POSTGRES_PASSWORD:?Set it to letters and digits}@postgres/deskgym
  DESKGYM_BROKER_URL: redis://redis:6379/0
  DESKGYM_STORAGE: registry
  DESKGYM_TOKEN: ${DESKGYM_TOKEN:?Set it to a long random text}
  DESKGYM_JUDGE: ${DESKGYM_JUDGE:-}
  OPENAI_API_KEY: ${OPENAI_API_KEY:-}

x-after-stores: &after-stores
  postgres: {condition: service_healthy}
  redis: {condition: service_healthy}

services:
  control:
    <<: *deskgym
    command: [deskgym, serve, --host, 0.0.0.0, --public-url, "http://desk:8000"]
    environment: *shared
    depends_on: *after-stores
    networks: [backend]
    ports: ["127.0.0.1:8000:8000", "127.0.0.1:8001:8001"]
    volumes: ["control:/data"]

  worker:
    <<: *deskgym
    command: [deskgym, worker, --concurrency, "4", --host, 0.0.0.0, --control-port, "8001"]
    environment: *shared
    depends_on: *after-stores
    networks: [backend]
    deploy: {replicas: 2}
    stop_grace_period: 10m

  # The one service on both networks. It passes on the workplace's port, and routes nothing.
  desk:
    <<: *deskgym
    command: [socat, "TCP-LISTEN:8000,fork,reuseaddr,backlog=1024", "TCP:control:8000"]
    healthcheck:
      test: [CMD, socat, -u, /dev/null, "TCP:127.0.0.1:8000"]
    depends_on:
      control: {condition: service_healthy}
    networks: [backend, agents]
    sysctls: {net.ipv4.ip_forward: 0}

  # docker compose run --rm cli deskgym run --agent reference --distributed
  cli:
    <<: *deskgym
    profiles: [cli]
    restart: "no"
    environment:
      DESKGYM_URL: http://control:8001
      DESKGYM_TOKEN: ${DESKGYM_TOKEN:?Set it to a long random text}
    healthcheck: {disable: true}
    depends_on:
      desk: {condition: service_healthy}
    networks: [backend]

  redis:
    image: redis:7-alpine
    command: [redis-server, --save, ""]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    networks: [backend]

  postgres:
    image: postgres:15-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: deskgym
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it to letters and digits}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, deskgym]
      interval: 5s
    networks: [backend]
    volumes: ["registry:/var/lib/postgresql/data"]

networks:
  backend: {}
  agents:
    name: deskgym-agents
    internal: true

volumes:
  control: {}
  registry: {}
