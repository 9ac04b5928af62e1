# The full image has the compiler that better-sqlite3 needs where no binary can be downloaded.
FROM node:24-bookworm AS build
WORKDIR /app
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
ENV NODE_ENV=production HOST=0.0.0.0 VERDICT_DATA_DIR=/data
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN chmod +x dist/clients/cli/main.js && ln -s /app/dist/clients/cli/main.js /usr/local/bin/verdict && install -d -o node -m 700 /data
USER node
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT || 8000}/readyz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
CMD ["verdict", "serve"]
