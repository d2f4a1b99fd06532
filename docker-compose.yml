# The database has no network at all. The app reaches it through a shared socket, so there is no
# password to make or leak.
services:
  app:
    build: .
    restart: unless-stopped
    ports:
      - "${FIREFLY_LISTEN:-127.0.0.1}:8000:8000"
    environment:
      DATABASE_URL: postgres://firefly@%2Fvar%2Frun%2Fpostgresql/firefly
      FIREFLY_WORKERS: ${FIREFLY_WORKERS:-2}
      FIREFLY_PUBLIC_URL: ${FIREFLY_PUBLIC_URL:-}
      FIREFLY_TRUSTED_PROXIES: ${FIREFLY_TRUSTED_PROXIES:-}
    volumes:
      - data:/data
      - socket:/var/run/postgresql
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17-alpine
    restart: unless-stopped
    network_mode: none
    environment:
      POSTGRES_USER: firefly
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - database:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # Over TCP, because the first start's set-up answers on the socket before it is done.
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "firefly"]
      interval: 3s
      retries: 30

volumes:
  data:
  database:
  socket:
