import type { AddressInfo } from 'node:net';
import { ConfigModule } from '@nestjs/config';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { EmbeddedModel } from '../decisions/embedded/embedded-model.js';
import { Settings, StartupError } from '../platform/settings/settings.js';
import { createServer } from '../server/create-server.js';

export async function serve(): Promise<void> {
  // Reads a .env file, if there is one, into the environment.
  await ConfigModule.forRoot();
  const app: NestFastifyApplication = await createServer();
  const settings: Settings = app.get(Settings);
  await app.listen(settings.PORT, settings.HOST).catch((error: Error) => {
    throw new StartupError(`HOST and PORT cannot be listened on: ${error.message}`);
  });
  app.enableShutdownHooks(['SIGINT', 'SIGTERM'], { useProcessExit: true });
  if (settings.VERDICT_EMBEDDED_MODEL === 'on') app.get(EmbeddedModel).warmUp();

  const { port } = app.getHttpServer().address() as AddressInfo;
  process.stdout.write(`\nVerdict is listening on http://${settings.HOST}:${port}\n`);
}
