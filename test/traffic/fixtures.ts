import { succeeded } from '../support/client.js';
import { trafficTeam } from '../support/traffic.js';
import { manifest } from '../support/workbench.js';

export const YES = { when: { values: [true] } };
export const CATEGORY = {
  type: 'choice',
  instructions: 'What kind of help?',
  criteria: { billing: 'Money', technical: 'Faults', spam: 'Junk', other: 'The rest' },
};

export const rule = (thresholds, then) => ({ when: { thresholds }, then });
export const textsOf = (entries) => entries.map(({ text }) => text);

/**
 * A model that reads its answer from the message. Yes/no is no if the text holds `chatter`. A choice is shared evenly
 * among the options that the text names, or else is `other`. A text that holds `outage` gets a 500.
 */
export function readTheMessage({ body: { state, questions } }, response?) {
  const { text } = state.currentMessage;
  if (text.includes('outage')) return void response.writeHead(500).end();
  const answerTo = ({ type, criteria }) => {
    if (type === 'noul') return { type, noul: text.includes('chatter') ? 0.1 : 0.9 };
    const named = Object.keys(criteria).filter((option) => text.includes(option));
    const chosen = named.length > 0 ? named : ['other'];
    const shares = Object.keys(criteria).map((option) => [option, chosen.includes(option) ? 1 / chosen.length : 0]);
    return { type, choice: chosen[0], confidence: 0.5, probabilities: Object.fromEntries(shares) };
  };
  const answers = Object.entries(questions).map(([name, question]) => [name, answerTo(question)]);
  return { model: 'jev-1.14.0', answers: Object.fromEntries(answers) };
}

/** Keeps the model from answering about this text until `release` is called. `asked` settles once it has been asked. */
export function holdAnswer(verdict, text) {
  let release, onAsked;
  const released = new Promise((resolve) => (release = resolve));
  const asked = new Promise((resolve) => (onAsked = resolve));
  verdict.provider.handle(async (call, response) => {
    if (call.body.state.currentMessage.text === text) {
      onAsked();
      await released;
    }
    return readTheMessage(call, response);
  });
  return { asked, release };
}

/** Saves a resource again with some fields of its spec changed. */
export async function edit(client, { path }, changes) {
  const { kind, metadata, spec } = await succeeded(client.get(path));
  return succeeded(client.put(path, manifest(kind, metadata.name, { ...spec, ...changes })));
}

export const statusOf = async (team, { path }) => (await succeeded(team.owner.get(path))).status;

export const gateSpec = (agent, more = {}) => ({
  use: 'channel',
  connector: 'chat',
  channels: ['help'],
  agent,
  decision: 'needs-reply',
  rules: YES,
  ...more,
});

/** The agent `desk` behind a gate on the channel `help`. */
export async function gatedTeam(verdict, receiver, more = {}, options?) {
  const team = await trafficTeam(verdict, receiver, options);
  const desk = await team.agent('desk', { description: 'Answers questions' });
  const needsReply = await team.decision('needs-reply');
  return { ...team, desk, needsReply, gate: await team.create('Binding', 'gate', gateSpec('desk', more)) };
}
