import Papa from 'papaparse';
import { Client, succeeded } from '../../support/client.js';
import { addressIn, answerPlainly, everything, queryIn, routesOf } from '../../support/everything.js';
import { Mutator, ODD_TEXTS, toJson } from '../../support/mutation.js';
import { signedHeaders } from '../../support/traffic.js';
import { ROUNDS, SEED, useFuzzedServer } from './fuzzed-server.js';
import { FEW_ROWS, VALID_ROWS, validBodies } from './valid-bodies.js';

const { verdict, receiver, attempt, takeFindings } = useFuzzedServer();

/** Each of these can take away what the others need, so they go last, in this order. */
const LAST = [
  /^PUT/,
  /^POST .*(restore|copy-examples|renew-secrets|api\/auth|leave)/,
  /^DELETE .*(rows|shadow|experiments|drafts|members|questions)/,
  /^DELETE .*namespaces/,
  /transfer-ownership/,
  /^DELETE/,
];

const NEVER_ACCEPTED = ['GET /mcp'];

const nameOf = ({ method, path }) => `${method} ${path}`;
const turnOf = (route) => LAST.findIndex((pattern) => pattern.test(nameOf(route)));
const encoded = (value) => encodeURIComponent(String(value).slice(0, 1000).toWellFormed());

class Requests {
  constructor(
    private readonly world,
    private readonly mutator: Mutator,
  ) {}

  /** `[address, body, headers]`, with one of the three parts spoilt unless `isValid`. */
  make(route, isValid) {
    const [media, { schema } = {}] = Object.entries(route.requestBody?.content ?? {})[0] ?? [];
    const spoilt = isValid
      ? 'nothing'
      : this.mutator.pick(['path', 'query', ...(media ? Array(8).fill('body') : ['query'])]);
    const address = `${this.path(route, spoilt === 'path')}?${this.query(route, spoilt === 'query')}`;
    if (media === undefined) return [address];
    const body =
      media === 'application/octet-stream'
        ? this.file(spoilt === 'body')
        : this.body(route, media, schema, isValid, spoilt === 'body');
    return [
      address,
      body,
      { 'content-type': media, accept: 'application/json, text/event-stream', ...signedHeaders(body.toString()) },
    ];
  }

  private path({ path }, isSpoilt) {
    const [valid, template] = [addressIn(this.world, path).split('/'), path.split('/')];
    const index = this.mutator.pick([...template.keys()].filter((each) => template[each].startsWith('{')));
    if (!isSpoilt || index === undefined) return valid.join('/');
    // An empty or dotted part would make it another route's address.
    return valid
      .with(
        index,
        `${this.mutator.pick(['', '9', valid[index]])}${encoded(this.mutator.pick(ODD_TEXTS.filter((text) => /[^.]/.test(text))))}`,
      )
      .join('/');
  }

  private query({ path, parameters }, isSpoilt) {
    const fields = parameters.filter((each) => each.in === 'query').map(({ name, schema }) => [name, schema]);
    const valid = queryIn(this.world, path);
    const query = isSpoilt ? this.mutator.mutate(valid, { properties: Object.fromEntries(fields) }) : valid;
    return Object.entries(typeof query === 'object' ? (query ?? {}) : {})
      .slice(0, 8)
      .flatMap(([name, value]) =>
        [value]
          .flat()
          .slice(0, 2)
          .map((each) => `${encoded(name)}=${encoded(typeof each === 'object' ? toJson(each) : each)}`),
      )
      .join('&')
      .slice(0, 12_000);
  }

  private body(route, media, schema, isValid, isSpoilt) {
    const name = (schema.oneOf?.[0] ?? schema).$ref.split('/').at(-1);
    const choices =
      validBodies(verdict, this.world)[name] ?? expect.fail(`validBodies has no ${name}, for ${nameOf(route)}`);
    const valid = isValid ? choices[0] : this.mutator.pick(choices);
    const value = isSpoilt ? this.mutator.mutate(valid, schema) : valid;
    if (media === 'application/json') return toJson(value) ?? '';
    return Object.entries(value ?? {})
      .map(([field, each]) => `${encoded(field)}=${encoded(typeof each === 'string' ? each : toJson(each))}`)
      .join('&');
  }

  private file(isSpoilt) {
    const rows = isSpoilt ? [this.mutator.mutate(VALID_ROWS)].flat() : VALID_ROWS;
    const cells = (row) => Object.values(row ?? {}).map((cell) => (typeof cell === 'object' ? toJson(cell) : cell));
    const text = this.mutator.pick([
      toJson(rows),
      rows.map(toJson).join('\n'),
      Papa.unparse([Object.keys(rows[0] ?? {}), ...rows.map(cells)]),
    ]);
    const bytes = Buffer.from(text);
    if (isSpoilt && this.mutator.chance(0.2))
      bytes[this.mutator.pick([...bytes.subarray(0, 200).keys()])] = this.mutator.pick([0, 10, 34, 44, 255]);
    return bytes;
  }
}

it(
  'answers valid requests to every route, and spoilt ones with no 500 and no hang',
  { timeout: 600_000 + ROUNDS * 5000 },
  async () => {
    const world = await everything(verdict, receiver);
    world.outsider = await verdict.user();
    const few = await world.create('Dataset', 'few', { decision: 'needs-reply' });
    await succeeded(world.owner.post(`${few.path}/rows`, FEW_ROWS));
    verdict.provider.handle((call) => (verdict.provider.calls.pop(), answerPlainly(call)));
    // A key, since the admin's logins may be ended on the way.
    const admin = new Client(verdict.url, (await succeeded(world.owner.post('/api/api-keys', { name: 'fuzz' }))).key);
    const callers = {
      mcp: world.helper.client,
      replies: world.desk.client,
      leave: world.outsider,
      feedback: world.app,
    };
    const callerOf = ({ path }) => callers[path.split('/').at(-1)] ?? admin;

    const document = await succeeded(admin.get('/docs-json'));
    const names = [
      'desk',
      'helper',
      'coder',
      'gate',
      'bot',
      'chat',
      'github',
      'laptop',
      'category',
      'needs-reply',
      'few',
      'billing',
    ];
    const mutator = new Mutator(SEED, document.components.schemas, [
      ...names,
      world.model.name,
      world.member.name,
      world.namespace,
    ]);
    const requests = new Requests(world, mutator);

    const routes = routesOf(document).toSorted((a, b) => turnOf(a) - turnOf(b));
    const sendValid = (route) => attempt(callerOf(route), route.method, ...requests.make(route, true));
    /** An odd value that was accepted does its harm later, when it is read or run. */
    const use = async ({ path }) => {
      const isUse = (route) =>
        route.method === 'GET' ? route.path === path : /(evaluate|hooks\/.id.|systemone)$/.test(route.path);
      for (const route of routes.filter(isUse)) await sendValid(route);
    };

    const [neverAccepted, spoilt] = [{}, { accepted: 0, refused: 0 }];
    for (const route of routes) {
      if (route === routes.find(({ method }) => method === 'DELETE')) {
        for (const reader of routes.filter(({ method }) => method === 'GET')) await sendValid(reader);
      }
      const send = (isValid) => attempt(callerOf(route), route.method, ...requests.make(route, isValid));
      // Adopting a shadow ends it.
      if (route.path.includes('/shadow')) await admin.put(`${world.gate.path}/shadow`, { version: 1 });
      if (route.path.includes('/drafts/')) [world.draft] = (await succeeded(admin.get(`${world.base}/drafts`))).items;
      if (nameOf(route) === 'DELETE /api/groups/{name}') world.namespace = await verdict.team(admin);
      const first = await send(true);
      if (first.status >= 300 && first.status !== 409) neverAccepted[nameOf(route)] = first.text;
      for (let round = 0; round < (route.requestBody ? ROUNDS : ROUNDS / 4); round++) {
        const { status } = await send(false);
        if (route.requestBody) spoilt[status < 300 ? 'accepted' : 'refused']++;
        if (route.method === 'PUT' && status < 300) await use(route);
      }
      // Puts back what the rounds changed.
      if (route.method === 'PUT') await send(true);
    }
    console.log(`${routes.length} routes. Of their spoilt requests with a body:`, spoilt);
    expect.soft(spoilt.accepted).toBeGreaterThan(spoilt.refused / 10);
    expect.soft(takeFindings()).toEqual([]);
    expect(Object.keys(neverAccepted).toSorted(), JSON.stringify(neverAccepted, null, 1)).toEqual(NEVER_ACCEPTED);
  },
);
