// The least that a Node gateway could do: pass the bytes on, and pass the reply back.
import { Agent, createServer, request as send } from 'node:http';

const { hostname, port } = new URL(process.argv[2]);
const agent = new Agent({ keepAlive: true });

createServer((request, response) => {
  const { url: path, method, headers } = request;
  request.pipe(
    send({ hostname, port, path, method, headers, agent }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    }).on('error', () => response.destroy()),
  );
}).listen();
