# Two servers on PostgreSQL, behind HTTPS. See docs/deployment.md.
name: forethought

services:
  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      DOMAIN: ${DOMAIN:?Set DOMAIN to the name of this machine.}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  web:
    build: ..
    restart: unless-stopped
    deploy:
      replicas: 2
    environment:
      FORETHOUGHT_DATABASE_URL: postgresql://forethought@database/forethought
      PGPASSWORD: ${DATABASE_PASSWORD:?Set DATABASE_PASSWORD.}
      FORETHOUGHT_BEHIND_PROXY: "1"
    volumes:
      - data:/data
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: forethought
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?Set DATABASE_PASSWORD.}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "forethought"]
      interval: 2s
      retries: 30

volumes:
  certificates:
  data:
  database:
