import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '../support/client.js';
import { launch } from '../support/processes.js';
import { runDockerfile } from './dockerfile-steps.js';

it.runIf(existsSync(process.env.NODE24_DIR))(
  "the Dockerfile's steps give a server that is healthy, serves the console, answers and stops",
  async () => {
    const image = await runDockerfile(process.env.NODE24_DIR);
    const start = ([command, ...args], env = {}) =>
      launch(command, args, { cwd: image.folder, env: { ...image.env, ...env } });
    expect(existsSync(join(image.folder, 'node_modules/vitest'))).toBe(false);

    // The image listens on every address, which only a container should.
    expect(image.env.HOST).toBe('0.0.0.0');
    const server = start(image.command, { HOST: '127.0.0.1', PORT: '0' });
    const [, url, PORT] = await server.printed(/listening on (http:\/\/[\d.]+:(\d+))/);
    expect(await start(image.healthCheck, { PORT }).ended).toMatchObject({ code: 0 });
    expect((await new Client(url).get('/', { headers: { accept: 'text/html' } })).text).toContain('/assets/');

    const choices = ['-c', 'billing=Charges and refunds', '-c', 'technical=Something is broken'];
    expect(await start(['verdict', 'ask', 'I was charged twice this month', ...choices]).ended).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^billing\n/),
    });
    expect(existsSync(join(image.root, 'data/verdict.sqlite'))).toBe(true);

    expect(await server.stop()).toMatchObject({ code: 0 });
    expect(await start(image.healthCheck, { PORT }).ended).toMatchObject({ code: 1 });
  },
  900_000,
);
