// Stands in for a decision provider, a chat provider and an agent. `/delay/<ms>/…` answers that much later.
import { createServer } from 'node:http';

const MAX_QUESTIONS = 20;
const usage = { input_tokens: 96, output_tokens: 1 };
const answer = { type: 'choice', choice: 'billing', confidence: 0.9, probabilities: { billing: 0.93, bug: 0.07 } };
const CHAT_REPLY = JSON.stringify({
  id: 'chatcmpl-1',
  object: 'chat.completion',
  created: 1,
  model: 'bench',
  choices: [{ index: 0, message: { role: 'assistant', content: 'billing' }, finish_reason: 'stop' }],
  usage: { prompt_tokens: 96, completion_tokens: 1, total_tokens: 97 },
});
let deliveries = 0;

function replyTo(path, body) {
  if (path.endsWith('/chat/completions')) return CHAT_REPLY;
  if (path === '/agent') return String(++deliveries);
  if (path === '/uncounted-agent') return '{}';
  if (path === '/deliveries') return String(deliveries);
  const names = Object.keys(JSON.parse(body).questions).slice(0, MAX_QUESTIONS);
  return JSON.stringify({ model: 'bench', answers: Object.fromEntries(names.map((name) => [name, answer])), usage });
}

createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => {
    const reply = replyTo(request.url, Buffer.concat(chunks));
    const send = () =>
      response.writeHead(200, { 'content-type': 'application/json', 'content-length': reply.length }).end(reply);
    const delay = /^\/delay\/(\d+)/.exec(request.url)?.[1];
    if (delay) setTimeout(send, Number(delay));
    else send();
  });
}).listen();
