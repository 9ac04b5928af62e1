import { succeeded } from '../support/client.js';
import { eventually, trafficTeam } from '../support/traffic.js';
import { lab, times } from './fixtures.js';

const rowsOf = (...groups) =>
  groups.flatMap(([count, answer, label]) => times(count, (index) => [`${answer} ${label} ${index}`, label]));
export const ROWS = rowsOf([120, '0.9', 'yes'], [10, '0.6', 'yes'], [30, '0.6', 'no'], [140, '0.1', 'no']);
export const STRICTER = { when: { values: [true], threshold: 0.8 } };

/** A lab whose decision gates the channel of the agent `desk`. */
export const gateOn =
  (verdict, receiver) =>
  async ({ when = { values: [true] }, members = [], ...options } = {}) => {
    const team = await lab(verdict, { ...options, team: await trafficTeam(verdict, receiver, { members }) });
    const desk = await team.agent('desk');
    const spec = {
      use: 'channel',
      connector: 'chat',
      channels: ['help'],
      agent: 'desk',
      decision: 'risk',
      history: 0,
      rules: { when },
    };
    const binding = (await team.create('Binding', 'gate', spec)).path;
    const sayAll = async (texts) => {
      for (const text of texts) await succeeded(team.send(text));
      await team.settled();
    };
    const apply = async (request = { precision: 0.95 }) =>
      team.owner.post(`${(await team.run()).path}/apply-threshold`, { binding: 'gate', ...request });
    const shadowed = () =>
      eventually(async () => {
        const shadow = await team.get(`${binding}/shadow`);
        expect(shadow.pending).toBe(0);
        return shadow;
      });
    return { ...team, desk, binding, sayAll, apply, shadowed };
  };
