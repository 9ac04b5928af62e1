import { Client, succeeded } from '../support/client.js';
import { MockProvider } from '../support/mock-provider.js';
import { CLI, launch, scratchFile } from '../support/processes.js';
import { PASSWORD, PROVIDER_KEY, TestVerdict, YES_NO } from '../support/verdict.js';
import { createResource } from '../support/workbench.js';

const [TRACE, PARENT] = ['4bf92f3577b34da6a3ce929d0e0e4736', '00f067aa0ba902b7'];

/** Runs a real server, since the SDK reads the process's own variables. Says whether it loaded OpenTelemetry's SDK. */
async function serveAndCall(env) {
  const provider = await MockProvider.start();
  onTestFinished(() => provider.stop());
  const probe = scratchFile('probe.cjs', "process.on('exit', () => console.log(Object.keys(require.cache).join()))");
  const settings = {
    PORT: '0',
    VERDICT_ADMIN_PASSWORD: PASSWORD,
    VERDICT_TRUSTED_HOSTS: '127.0.0.1',
    VERDICT_EMBEDDED_MODEL: 'off',
  };
  const server = launch(process.execPath, ['--require', probe, CLI, 'serve'], { env: { ...settings, ...env } });
  const [, url] = await server.printed(/listening on (http:\/\/[\d.:]+)/);
  const verdict = Object.assign(new TestVerdict(), { url, provider, anonymous: new Client(url) });
  const admin = await verdict.logIn('admin');
  const { name } = await verdict.addModel(admin, { name: 'jev', spec: { price: { input: 10 } } });
  const app = new Client(
    url,
    (await createResource(admin, 'default', 'App', 'filter', { models: [name] })).status.secrets.token,
  );

  const body = { model: name, state: 'planted-state', questions: { risk: YES_NO } };
  await succeeded(app.post('/v1/systemone', body, { headers: { traceparent: `00-${TRACE}-${PARENT}-01` } }));
  provider.reply({ error: { message: 'planted-state' } }, 500);
  await admin.post('/v1/systemone', body, { headers: { traceparent: 'garbage' } });
  const { stdout } = await server.stop();
  expect(stdout).toContain('fastify');
  return /@opentelemetry\/(?!api\/)/.test(stdout);
}

it("exports each execution as a span under the caller's, with no text", async () => {
  const collector = await MockProvider.start();
  onTestFinished(() => collector.stop());
  collector.reply({});
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_SERVICE_NAME: 'ours',
  };
  expect(await serveAndCall(env)).toBe(true);

  const exported = collector.calls.flatMap(({ body }) => body.resourceSpans);
  const valuesOf = ({ attributes }) =>
    Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
  const [answered, failed, ...others] = exported.flatMap(({ scopeSpans }) => scopeSpans[0].spans);
  expect([valuesOf(exported[0].resource)['service.name'], others]).toEqual(['ours', []]);
  expect(answered).toMatchObject({ name: 'decision jev-latest', traceId: TRACE, parentSpanId: PARENT, kind: 3 });
  expect(valuesOf(answered)).toMatchObject({
    'gen_ai.operation.name': 'decision',
    'gen_ai.provider.name': 'typesafe',
    'gen_ai.response.model': 'jev-1.14.0',
    'gen_ai.usage.input_tokens': 100,
    'verdict.app': 'filter',
    'verdict.cost': 0.001,
  });
  expect([failed.parentSpanId, failed.status.code, valuesOf(failed)['error.type']]).toEqual([
    undefined,
    2,
    'upstream_unavailable',
  ]);
  expect(collector.calls.map(({ text }) => text).join()).not.toMatch(
    new RegExp(`planted-state|at risk|${PROVIDER_KEY}`),
  );
});

it('loads nothing of OpenTelemetry while its variables are unset', async () => {
  expect(await serveAndCall({})).toBe(false);
});
