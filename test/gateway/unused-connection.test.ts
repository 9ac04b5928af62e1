import { once } from 'node:events';
import { connect } from 'node:net';
import { startVerdict } from '../support/verdict.js';

it('stops although a client holds a connection that it never used', async () => {
  const verdict = await startVerdict();
  const socket = connect(Number(new URL(verdict.url).port), '127.0.0.1');
  await once(socket, 'connect');
  await verdict.admin.get('/api/users/me');

  await Promise.all([verdict.stop(), once(socket, 'close')]);
  expect(socket.destroyed).toBe(true);
});
