# Production on one machine, behind your TLS proxy. docs/install.md says what to put in .env.

# Docker's default keeps every line for ever, and each request logs one.
x-logging: &logging
  driver: json-file
  options: {max-size: 20m, max-file: "5"}

x-app: &app
  build: .
  env_file: .env
  environment:
    DATABASE_URL: "postgres://mealplanner:${POSTGRES_PASSWORD:?set it in .env}@postgres/mealplanner"
    REDIS_URL: "redis://redis:6379/0"
    MEALPLANNER_SECRET_KEY: "${MEALPLANNER_SECRET_KEY:?set it in .env}"
    MEALPLANNER_URL: "${MEALPLANNER_URL:?set it in .env}"
  volumes:
    - data:/data
  init: true
  logging: *logging
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *app
  restart: unless-stopped
  depends_on:
    prepare:
      condition: service_completed_successfully
    redis:
      condition: service_healthy
  healthcheck:
    test: [CMD, python, -m, mealplanner.operations.alive]
    interval: 20s
    start_period: 60s

services:
  prepare:
    <<: *app
    command: [mealplanner, prepare]
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *service
    command: [mealplanner, web, --host, 0.0.0.0, --port, "8000"]
    ports:
      - "127.0.0.1:8000:8000"
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz', timeout=5)"]
      interval: 20s
      start_period: 60s

  events:
    <<: *service
    command: [mealplanner, worker, events]

  jobs:
    <<: *service
    command: [mealplanner, worker, jobs]

  beat:
    <<: *service
    command: [mealplanner, beat]

  postgres:
    image: postgres:15
    restart: unless-stopped
    logging: *logging
    shm_size: 256m
    environment:
      POSTGRES_USER: mealplanner
      POSTGRES_PASSWORD: "${POSTGRES_PASSWORD:?set it in .env}"
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, mealplanner]
      interval: 5s
      start_period: 30s

  redis:
    image: redis:7
    restart: unless-stopped
    logging: *logging
    command: [redis-server, --appendonly, "yes", --appendfsync, everysec]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
  redis:
