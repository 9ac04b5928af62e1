# Put VERDICT_SECRET_KEY and MYSQL_PASSWORD in .env first (openssl rand -hex 32 makes one), then: docker compose up
services:
  verdict:
    build: .
    restart: unless-stopped
    # Calls under way get their whole deadline before the process is killed.
    stop_grace_period: 45s
    ports:
      - '127.0.0.1:8000:8000'
    environment:
      DATABASE_URL: mysql://verdict:${MYSQL_PASSWORD:?Set it in .env, in letters and digits}@mysql:3306/verdict
      VERDICT_SECRET_KEY: ${VERDICT_SECRET_KEY:?Set it in .env, to 32 or more characters}
      VERDICT_ADMIN_PASSWORD: ${VERDICT_ADMIN_PASSWORD:-}
      VERDICT_PUBLIC_URL: ${VERDICT_PUBLIC_URL:-http://127.0.0.1:8000}
    depends_on:
      mysql:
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

volumes:
  mysql:
