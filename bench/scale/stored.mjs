// Whether a call gets slower as more is stored. Rows are copied in SQL, since the API would take hours.
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { interleaved, load } from '../rig/load.mjs';
import { publishModels, realCall } from '../rig/real-call.mjs';
import { addGate } from '../rig/traffic.mjs';
import { startProvider, startVerdict } from '../rig/verdict.mjs';

/** Clear of the ids that the server has given out. */
export const FIRST_ID = 1000;

export function fill(verdict, work) {
  const database = new Sqlite(join(verdict.folder, '.verdict/verdict.sqlite'));
  /** Copies a table's last row `count` times. `changes` holds SQL, in which `n` counts up from FIRST_ID. */
  const copy = (table, count, changes) => {
    const columns = database.pragma(`table_info(${table})`).map(({ name }) => name);
    database.exec(`
      WITH RECURSIVE series(n) AS (SELECT ${FIRST_ID} UNION ALL SELECT n + 1 FROM series WHERE n + 1 < ${FIRST_ID + count})
      INSERT INTO ${table} SELECT ${columns.map((column) => changes[column] ?? column).join(', ')}
      FROM series, (SELECT * FROM ${table} ORDER BY rowid DESC LIMIT 1)`);
  };
  database.transaction(work)(copy, database);
  database.pragma('wal_checkpoint(TRUNCATE)');
  database.close();
}

export async function models(keep) {
  const provider = await keep(startProvider());
  async function withStored(users, count) {
    const verdict = await keep(startVerdict());
    const execution = verdict.execution(await verdict.addModel('fast', provider.url));
    // Every user has a model of the very name that is called, which is the worst case for the lookup.
    const name = `CASE WHEN n < ${FIRST_ID + users} THEN 'fast' ELSE 'model-' || n END`;
    const owner = `${FIRST_ID} + n % ${users}`;
    fill(verdict, (copy) => {
      copy('namespaces', users, { id: 'n', kind: "'user'" });
      copy('users', users, { id: 'n', namespace_id: 'n', user_name: "'user-' || n", role: "'user'" });
      copy('api_keys', users, { id: 'n', user_id: 'n', key_hash: 'lower(hex(randomblob(32)))' });
      copy('models', count, {
        id: 'n',
        namespace_id: owner,
        owner_user_id: owner,
        type: "'user'",
        catalog_id: 'lower(hex(randomblob(32)))',
        name,
        name_key: name,
      });
    });
    await load(execution, { connections: 32, amount: 20_000 });
    return execution;
  }
  const targets = { few: await withStored(100, 100), many: await withStored(10_000, 100_000) };
  const medianOf = await interleaved(targets, 7, (target) => load(target, { connections: 32, seconds: 2 }));
  return { timeVsFew: medianOf(({ few, many }) => few.perSecond / many.perSecond) };
}

/** Ten times the public models may make a list ten times as slow, and a call by name no slower. */
export async function publicModels(keep) {
  const provider = await keep(startProvider());
  async function withPublic(count) {
    const verdict = await keep(startVerdict({ env: { VERDICT_EMBEDDED_MODEL: 'off' } }));
    const members = await verdict.addMembers(1);
    const call = realCall(verdict, members, await publishModels(verdict, 'fast', 1, provider.url));
    const [name, modelId] = ["'model-' || n", "'vendor/model-' || n"];
    fill(verdict, (copy) =>
      copy('models', count - 1, {
        id: 'n',
        catalog_id: 'lower(hex(randomblob(32)))',
        name,
        name_key: name,
        provider_model_id: modelId,
        document: `json_set(document, '$.spec.modelConfig.env.model_id', ${modelId})`,
      }),
    );
    if ((await verdict.get('/v1/models')).models.length !== count) throw new Error('The list is not whole');
    await load(call, { connections: 1, amount: 2000 });
    return { verdict, call };
  }
  const targets = { few: await withPublic(500), many: await withPublic(5000) };
  async function compared(targetOf, amount) {
    const medianOf = await interleaved(targets, 5, (each) =>
      each.verdict.withLongestHold(() => load(targetOf(each), { connections: 1, amount })),
    );
    return {
      ms: [medianOf(({ few }) => few.medianMs), medianOf(({ many }) => many.medianMs)],
      cpuVsFew: medianOf(({ few, many }) => many.cpuMicros / few.cpuMicros),
      longestHoldMs: medianOf(({ many }) => many.longestHoldMs),
    };
  }

  const figures = { callByName: await compared(({ call }) => call, 200) };
  for (const path of ['/v1/models', '/api/models/decisions', '/api/models/unified', '/api/admin/public-models']) {
    const list = ({ verdict }) => ({ server: verdict, method: 'GET', path, headers: verdict.headers });
    figures[path] = await compared(list, 2);
  }
  return figures;
}

export async function evaluations(keep) {
  const provider = await keep(startProvider());
  async function withStored(count) {
    const verdict = await keep(startVerdict());
    const { route } = await addGate(verdict, provider, {
      name: 'gate',
      model: await verdict.addModel('fast', provider.url),
    });
    await route({ amount: 1, connections: 1 });
    // The filters pick the oldest hundred rows, so one that read through the rest would show.
    const rare = (column, value) => `CASE WHEN n < ${FIRST_ID + 100} THEN '${value}' ELSE ${column} END`;
    fill(verdict, (copy) => {
      copy('evaluations', count, {
        id: 'n',
        event_id: 'n',
        binding: rare('binding', 'rare'),
        outcome: rare('outcome', 'skipped'),
        source: rare('source', 'preview'),
      });
      copy('evaluation_steps', count, { evaluation_id: 'n', decision: rare('decision', 'rare') });
    });
    return { verdict, middle: FIRST_ID + count / 2 };
  }
  const targets = { few: await withStored(10_000), many: await withStored(1_000_000) };
  const queries = {
    first: () => '',
    deep: (middle) => `cursor=${middle}`,
    byDecision: () => 'decision=rare',
    byBinding: () => 'binding=rare',
    byOutcome: () => 'outcome=skipped',
    bySource: () => 'source=preview',
  };
  const ratios = {};
  for (const [name, query] of Object.entries(queries)) {
    const medianOf = await interleaved(targets, 5, async ({ verdict, middle }) => {
      const path = `/api/v1/namespaces/bench/evaluations?${query(middle)}`;
      if (!(await verdict.get(path)).nextCursor) throw new Error(`${path} is not a full page`);
      return load({ server: verdict, method: 'GET', path, headers: verdict.headers }, { connections: 1, seconds: 1 });
    });
    ratios[`${name}PageVsFew`] = medianOf(({ few, many }) => many.medianMs / few.medianMs);
  }
  return ratios;
}
