import fc from 'fast-check';
import { HookRequest } from '../../../src/workbench/connectors/platforms/hook-request.js';
import { PLATFORMS } from '../../../src/workbench/connectors/platforms/platforms.js';
import { InvalidInput } from '../../../src/platform/errors/invalid-input.js';
import { pathsIn, replaced } from '../../support/mutation.js';
import { GENUINE_EVENTS } from './genuine-events.js';

it.each(GENUINE_EVENTS)(
  '%s %s: any value in any field is read as well-formed text, or refused as bad input',
  (platform, name, genuine) => {
    const read = (payload) => {
      const incoming = { headers: { [`x-${platform}-event`]: name } };
      return PLATFORMS[platform].read(new HookRequest(incoming, Buffer.from(JSON.stringify(payload))), 'bot');
    };
    expect(read(genuine).kind).toBe('event');

    const values = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(undefined, '', '\ud83d', '9'.repeat(400), 1e300),
    );
    fc.assert(
      fc.property(fc.constantFrom(...pathsIn(genuine)), values, (path, value) => {
        let reading;
        try {
          reading = read(replaced(genuine, path, value));
        } catch (error) {
          return error instanceof InvalidInput;
        }
        return (
          reading.kind !== 'event' || (reading.event.message.text.isWellFormed() && reading.event.message.id !== '')
        );
      }),
      { seed: 5, numRuns: 300 },
    );
  },
);
