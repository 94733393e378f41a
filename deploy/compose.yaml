# The portal, further workers, PostgreSQL and Redis. Put POSTGRES_PASSWORD (letters and digits) and your settings in
# .env in the repository's root, and from there:
#   docker compose --env-file .env -f deploy/compose.yaml up --scale worker=2
name: deertrail

x-deertrail: &deertrail
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: ../.env
  environment:
    DATABASE_URL: postgres://deertrail:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@database/deertrail
    REDIS_URL: redis://redis:6379/0
    PORTAL_DATA_DIR: /data
  depends_on:
    database:
      condition: service_healthy
    redis:
      condition: service_started
  init: true
  restart: unless-stopped
  stop_grace_period: 30s

services:
  portal:
    <<: *deertrail
    ports:
      - 127.0.0.1:8085:8085
    healthcheck:
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8085); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]

  worker:
    <<: *deertrail
    command: [worker]

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: deertrail
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, deertrail]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:7
    # It only hastens events, so it need keep nothing.
    command: [redis-server, --save, ""]
    restart: unless-stopped

volumes:
  database:
