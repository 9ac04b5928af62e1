// What the records of Apps' calls take on the disk, and whether a page of them slows down as they grow.
import { interleaved, load } from '../rig/load.mjs';
import { addApps, publishModels, realCall } from '../rig/real-call.mjs';
import { QUESTION, startProvider, startVerdict, STATE } from '../rig/verdict.mjs';
import { fill, FIRST_ID } from './stored.mjs';

const CALLS_STORED = 20_000;
const NAMESPACE = '/api/v1/namespaces/default';

async function withApp(keep, provider) {
  const verdict = await keep(startVerdict());
  const [member] = await verdict.addMembers(1);
  const names = await publishModels(verdict, 'fast', 1, provider.url);
  return { verdict, member, call: realCall(verdict, await addApps(verdict, [member], names), names), model: names[0] };
}

/** Real calls, each with metadata. It counts every page of the table and its indexes. */
async function bytesOfRecord(keep, provider, count) {
  const { verdict, call, model } = await withApp(keep, provider);
  const questions = Object.fromEntries(Array.from({ length: count }, (_question, index) => [`team${index}`, QUESTION]));
  const body = JSON.stringify({ model, state: STATE, questions, metadata: { order: 1_000_042 } });
  await load({ ...call, callers: [{ ...call.callers[0], body }] }, { connections: 32, amount: CALLS_STORED });
  let bytes;
  fill(verdict, (_copy, database) => {
    const ofCalls = "SELECT SUM(pgsize) FROM dbstat JOIN sqlite_master USING (name) WHERE tbl_name = 'calls'";
    const rows = database.prepare('SELECT COUNT(*) FROM calls').pluck().get();
    bytes = Math.round(database.prepare(ofCalls).pluck().get() / rows);
  });
  return bytes;
}

export async function calls(keep) {
  const provider = await keep(startProvider());
  const results = {
    bytesWithOneQuestion: await bytesOfRecord(keep, provider, 1),
    bytesWithThreeQuestions: await bytesOfRecord(keep, provider, 3),
  };
  async function withStored(count) {
    const { verdict, member, call } = await withApp(keep, provider);
    await load(call, { connections: 1, amount: 1 });
    fill(verdict, (copy) => copy('calls', count, { id: 'n', request_id: "printf('%032x', n)" }));
    return { verdict, member, middle: FIRST_ID + count / 2 };
  }
  const targets = { few: await withStored(10_000), many: await withStored(1_000_000) };
  const addresses = {
    firstPage: () => 'calls',
    deepPage: (middle) => `calls?cursor=${middle}`,
    pageOfApp: () => 'calls?app=bench',
    filterWithNoMatch: () => 'calls?failed=true',
    oneCall: (middle) => `calls/${middle.toString(16).padStart(32, '0')}`,
  };
  for (const [name, addressOf] of Object.entries(addresses)) {
    const medianOf = await interleaved(targets, 3, ({ verdict, member, middle }) =>
      load(
        { server: verdict, method: 'GET', path: `${NAMESPACE}/${addressOf(middle)}`, headers: member },
        { connections: 1, seconds: 1 },
      ),
    );
    results[`${name}VsFew`] = medianOf(({ few, many }) => many.medianMs / few.medianMs);
  }
  return results;
}
