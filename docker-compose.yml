# Two replicas behind a proxy, on MySQL and Valkey. docs/operations.md says how to make the secrets in .env.
x-replica: &replica
  build: .
  restart: unless-stopped
  # Calls under way get their whole deadline before the process is killed.
  stop_grace_period: 45s
  # Any other setting can go there too.
  env_file:
    - path: .env
      required: false
  environment:
    HOST: 0.0.0.0
    PORT: '8000'
    # A password needs TLS, for which MySQL makes a certificate of its own, which nobody has signed.
    DATABASE_URL: 'mysql://verdict:${MYSQL_PASSWORD:?Set it in .env, in letters and digits}@mysql:3306/verdict?ssl={"rejectUnauthorized":false}'
    REDIS_URL: redis://:${VALKEY_PASSWORD:?Set it in .env, in letters and digits}@valkey:6379
    VERDICT_SECRET_KEY: ${VERDICT_SECRET_KEY:?Set it in .env, to 32 or more characters}
    VERDICT_ADMIN_PASSWORD: ${VERDICT_ADMIN_PASSWORD:-}
    VERDICT_PUBLIC_URL: ${VERDICT_PUBLIC_URL:-http://127.0.0.1:8000}
    # The ranges from which Docker numbers its networks. Only the proxy has a published port.
    VERDICT_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  # The image has a health check of its own, on /readyz.
  depends_on:
    mysql:
      condition: service_healthy
    valkey:
      condition: service_healthy

services:
  verdict-1: *replica
  verdict-2: *replica

  proxy:
    image: caddy:2-alpine
    restart: unless-stopped
    ports:
      - '127.0.0.1:8000:8000'
    configs:
      - source: caddyfile
        target: /etc/caddy/Caddyfile
    healthcheck:
      test: ['CMD', 'wget', '-q', '-O', '/dev/null', 'http://127.0.0.1:8000/healthz']
      interval: 10s
    depends_on:
      verdict-1:
        condition: service_healthy
      verdict-2:
        condition: service_healthy

  mysql:
    image: mysql:8.4
    restart: unless-stopped
    environment:
      MYSQL_DATABASE: verdict
      MYSQL_USER: verdict
      MYSQL_PASSWORD: ${MYSQL_PASSWORD:?Set it in .env, in letters and digits}
      MYSQL_RANDOM_ROOT_PASSWORD: 'yes'
    volumes:
      - mysql:/var/lib/mysql
    healthcheck:
      # Over TCP, which the temporary server of the first start does not open.
      test: ['CMD', 'mysqladmin', 'ping', '--host=127.0.0.1']
      interval: 5s
      retries: 30

  valkey:
    image: valkey/valkey:9.1
    restart: unless-stopped
    # It holds nothing that has to outlive it.
    command:
      ['valkey-server', '--save', '', '--requirepass', '${VALKEY_PASSWORD:?Set it in .env, in letters and digits}']
    environment:
      REDISCLI_AUTH: ${VALKEY_PASSWORD:?Set it in .env, in letters and digits}
    healthcheck:
      test: ['CMD-SHELL', 'valkey-cli ping | grep -q PONG']
      interval: 5s

configs:
  caddyfile:
    # Caddy passes WebSockets and streamed replies on as they are.
    content: |
      {
        admin off
        servers {
          # Only this host reaches the port, by way of Docker's network. Unless the TLS proxy there is trusted, Caddy
          # drops its X-Forwarded-For, and all users share one address and one limit on failed logins.
          trusted_proxies static private_ranges
        }
      }
      :8000 {
        reverse_proxy verdict-1:8000 verdict-2:8000 {
          lb_policy least_conn
          lb_try_duration 5s
          # Not /readyz: while MySQL is down, callers should get Verdict's own 503 at once.
          health_uri /healthz
          health_interval 2s
          transport http {
            # Less than the 72 seconds after which a replica closes an idle connection.
            keepalive 60s
          }
        }
      }

volumes:
  mysql:
