// A Smart App's server. It serves the page and relays two calls to the decision route, whose address never reaches the
// browser. Run it with: verdict exec --manifest manifest.json -- node server.mjs
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';

const route = process.env.WEWORK_DECISION_ROUTER_BASE_URL;
if (!route) {
  console.error('This app has no decision route. Start it with: verdict exec -- node server.mjs');
  process.exit(1);
}

const FILES = new Map([
  ['GET /', ['index.html', 'text/html']],
  ['GET /app.js', ['app.js', 'text/javascript']],
  ['GET /style.css', ['style.css', 'text/css']],
]);
const RELAYS = new Map([
  ['GET /api/catalog', '/status'],
  ['POST /api/decisions', '/v1/decisions'],
]);

async function relay(request, path) {
  const isPost = request.method === 'POST';
  const reply = await fetch(route + path, {
    method: request.method,
    // The route takes only JSON, which a form on another site cannot send. So the content type is passed on as it came.
    headers: { authorization: 'Bearer wework-local-router', 'content-type': request.headers['content-type'] ?? '' },
    ...(isPost && { body: request, duplex: 'half' }),
  });
  return [reply.status, 'application/json', await reply.text()];
}

async function answer(request) {
  // Every call spends the user's money, so a site that points its own name at this machine is turned away.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host)) return [403, 'text/plain', 'Forbidden'];

  const wanted = `${request.method} ${request.url.split('?')[0]}`;
  if (RELAYS.has(wanted)) return relay(request, RELAYS.get(wanted));
  if (!FILES.has(wanted)) return [404, 'text/plain', 'Not found'];
  const [name, type] = FILES.get(wanted);
  return [200, type, await readFile(new URL(`public/${name}`, import.meta.url))];
}

async function serve(request, response) {
  const failure = JSON.stringify({ error: { message: 'The decision route does not answer' } });
  const [status, type, body] = await answer(request).catch(() => [502, 'application/json', failure]);
  response.writeHead(status, {
    'content-type': `${type}; charset=utf-8`,
    'content-security-policy': "default-src 'self'; img-src data:; frame-ancestors 'none'",
    'cache-control': 'no-store',
  });
  response.end(body);
}

const server = createServer((request, response) => void serve(request, response));
server.listen(Number(process.env.APP_PORT ?? 8080), '127.0.0.1', () => {
  console.log(`Ticket triage is at http://127.0.0.1:${server.address().port}`);
});
