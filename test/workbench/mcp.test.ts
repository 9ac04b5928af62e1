import { Client, succeeded } from '../support/client.js';
import { connectAgent } from '../support/mcp.js';
import { CHOICE, SCORE, useVerdict } from '../support/verdict.js';
import { manifest, workbench } from '../support/workbench.js';

const verdict = useVerdict();

async function agentWith(attached, { members = [], question = CHOICE } = {}) {
  const team = await workbench(verdict, { members });
  for (const name of [...attached, 'unattached']) await team.decision(name, { question });
  const agent = await team.create('Agent', 'helper', { decisions: attached });
  const { token } = agent.status.secrets;
  return { team, agent, token, mcp: await connectAgent(verdict.url, token) };
}

it('lists and evaluates the attached decisions, and records the call', async () => {
  const { team, mcp } = await agentWith(['crew']);
  expect(await mcp.tools()).toEqual(['listDecisions', 'evaluateDecision', 'draftDecision']);
  expect(await mcp.call('listDecisions')).toEqual({
    decisions: [{ id: 'crew', name: 'crew', question: CHOICE }],
    nextCursor: null,
  });

  const state = { ticket: 'The lift is stuck' };
  expect(await mcp.call('evaluateDecision', { decisionId: 'crew', state })).toMatchObject({
    status: 'answered',
    answer: { choice: 'repair' },
  });
  expect(verdict.provider.lastCall.body.state).toEqual(state);
  expect((await team.owner.get(`${team.base}/evaluations`)).body.items).toMatchObject([
    { source: 'tool', askedBy: 'helper' },
  ]);
});

it('gives an outage as a result, and anything else as a tool error', async () => {
  const { team, mcp } = await agentWith(['crew']);
  const ask = (args) => mcp.call('evaluateDecision', { decisionId: 'crew', state: {}, ...args });
  const unknown = { error: 'No decision with that id is attached to this agent. See listDecisions' };

  expect(await ask({ decisionId: 'unattached' })).toEqual(unknown);
  expect(await ask({ decisionId: 'nothing' })).toEqual(unknown);
  expect((await ask({ state: 'text' })).error).toContain('state');
  expect((await ask({ model: 'another' })).error).toContain('model');
  expect(verdict.provider.calls).toEqual([]);
  verdict.provider.reply({}, 503);
  expect(await ask()).toMatchObject({ status: 'unavailable', reason: 'provider' });
  await team.owner.delete(team.model.path);
  expect((await ask()).error).toContain('The decision cannot run');
});

it('reads the attachments afresh on each call', async () => {
  const { team, agent, mcp } = await agentWith(['crew']);
  await succeeded(team.owner.put(agent.path, manifest('Agent', 'helper', {})));
  expect(await mcp.tools()).toEqual(['draftDecision']);
  expect(await mcp.call('evaluateDecision', { decisionId: 'crew', state: {} })).toHaveProperty('error');
});

it('pages by count and by size, and searches by name', async () => {
  const { mcp } = await agentWith(['c', 'a', 'bb', 'b'], { question: { ...CHOICE, instructions: 'x'.repeat(10_000) } });
  const page = async (args) => {
    const { decisions, nextCursor } = await mcp.call('listDecisions', args);
    return [decisions.map(({ id }) => id), nextCursor];
  };
  expect(await page({ limit: 2 })).toEqual([['a', 'b'], 'b']);
  expect(await page({})).toEqual([['a', 'b', 'bb'], 'bb']);
  expect(await page({ cursor: 'bb' })).toEqual([['c'], null]);
  expect(await page({ query: 'B' })).toEqual([['b', 'bb'], null]);
});

it('passes a state on as it was written', async () => {
  const { token } = await agentWith(['crew']);
  const state = '{"b":1,"2":9007199254740993,"__proto__":{"x":1}}';
  const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"evaluateDecision","arguments":{"decisionId":"crew","state":${state}}}}`;
  await new Client(verdict.url, token).post('/mcp', call, {
    headers: { accept: 'application/json, text/event-stream' },
  });
  expect(verdict.provider.lastCall.text).toContain(`"state":${state}`);
});

it("takes only an agent's current token, which opens nothing else", async () => {
  const { team, agent, token } = await agentWith(['crew']);
  const asAgent = new Client(verdict.url, token);
  for (const path of ['/api/users/me', '/api/models/decisions', `${team.base}/decisions`, agent.path]) {
    expect((await asAgent.get(path)).status).toBe(401);
  }
  expect((await team.owner.post('/mcp', {})).status).toBe(401);
  expect((await asAgent.post('/mcp', [{}])).body.detail).toContain('not a batch');
  await succeeded(team.owner.post(`${agent.path}/renew-secrets`));
  expect((await asAgent.post('/mcp', {})).status).toBe(401);
});

describe('a draft', () => {
  const proposal = { name: 'urgency', description: 'How soon', question: SCORE, sample: { text: 'Now!' } };

  it('does nothing until someone who may create it approves, and is then attached to nothing', async () => {
    const developer = await verdict.user();
    const { team, mcp } = await agentWith(['crew'], { members: [[developer, 'Developer']] });
    const { draftId } = await mcp.call('draftDecision', proposal);
    const approve = (client) => client.post(`${team.base}/drafts/${draftId}/approve`);

    expect((await developer.get(`${team.base}/drafts`)).body.items).toMatchObject([
      { id: draftId, agent: 'helper', ...proposal },
    ]);
    expect((await approve(developer)).status).toBe(404);
    expect((await team.owner.get(`${team.base}/decisions/urgency`)).status).toBe(404);

    expect(await approve(team.owner)).toMatchObject({
      status: 201,
      body: { spec: { question: SCORE, model: { name: team.model.name } }, status: { savedBy: 'admin', usedBy: [] } },
    });
    expect((await approve(team.owner)).status).toBe(404);
    expect(await mcp.call('evaluateDecision', { decisionId: 'urgency', state: {} })).toHaveProperty('error');
  });

  it('cannot be swapped after it was read, or replace a decision', async () => {
    const { team, mcp } = await agentWith(['crew']);
    const read = await mcp.call('draftDecision', { ...proposal, name: 'crew' });
    const swapped = await mcp.call('draftDecision', { ...proposal, name: 'crew', description: 'Other' });
    const approve = ({ draftId }, body?) => team.owner.post(`${team.base}/drafts/${draftId}/approve`, body);

    expect((await approve(read)).status).toBe(404);
    expect((await approve(swapped)).status).toBe(409);
    expect((await approve(swapped, { name: 'crew-2' })).body.metadata.name).toBe('crew-2');
  });

  it('is checked as any question is, limited in number, and can be rejected', async () => {
    const { team, mcp } = await agentWith([]);
    expect(await mcp.call('draftDecision', { ...proposal, question: { ...SCORE, criteria: ['One'] } })).toEqual({
      error: 'question.criteria must hold 2 to 10 levels, not 1',
    });
    const results = [];
    for (let index = 0; index <= 20; index++)
      results.push(await mcp.call('draftDecision', { ...proposal, name: `d${index}` }));
    expect(results.at(-1)).toEqual({ error: 'An agent may have at most 20 drafts waiting for approval' });
    expect((await team.owner.delete(`${team.base}/drafts/${results[0].draftId}`)).status).toBe(204);
    expect((await team.owner.get(`${team.base}/drafts`)).body.items).toHaveLength(19);
  });
});

it("refuses an Origin that is not the server's own, whoever sends it", async () => {
  const { token } = await agentWith([]);
  const { url } = await verdict.replica({ VERDICT_PUBLIC_URL: 'https://verdict.example/base/' });
  const { port } = new URL(url);
  const statusFrom = async (origin, client = new Client(url, token)) => {
    const headers = { origin, accept: 'application/json, text/event-stream' };
    return (await client.post('/mcp', { jsonrpc: '2.0', id: 1, method: 'ping' }, { headers })).status;
  };

  for (const own of [url, `http://localhost:${port}`, 'https://verdict.example'])
    expect(await statusFrom(own)).toBe(200);
  for (const foreign of [`http://other.example:${port}`, 'http://verdict.example', 'http://localhost:1', 'null', '']) {
    expect([foreign, await statusFrom(foreign)]).toEqual([foreign, 403]);
  }
  expect(await statusFrom('https://other.example', new Client(url))).toBe(403);
  expect((await new Client(url, token).get('/mcp', { headers: { origin: 'https://other.example' } })).status).toBe(403);
});
