# Two Bullpen nodes on one PostgreSQL. See docs/operations.md.
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 16)" > deploy/.env
#   docker compose -f deploy/compose.yaml up --build
name: bullpen

x-node: &node
  build: ..
  restart: unless-stopped
  stop_grace_period: 20s
  depends_on:
    postgres: {condition: service_healthy}
  environment:
    BULLPEN_DATABASE_URL: postgres://bullpen@postgres/bullpen
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}

services:
  one:
    <<: *node
    ports: ["127.0.0.1:8899:8899"]
    volumes: ["one:/data"]
  two:
    <<: *node
    ports: ["127.0.0.1:8900:8899"]
    volumes: ["two:/data"]
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: bullpen
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, bullpen]
      interval: 2s
      retries: 30

volumes:
  one:
  two:
  postgres:
