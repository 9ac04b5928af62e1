import { KeyRotation, type RotationResult } from '../../credentials/key-rotation.js';
import { SecretBox } from '../../credentials/secret-box.js';
import { SecretKeys } from '../../platform/settings/secret-keys.js';
import { EXIT } from '../exit.js';
import { type OutputOptions, report } from '../output.js';
import { withDatabase } from './with-database.js';

export async function rotateKeys(options: OutputOptions): Promise<void> {
  const result: RotationResult = await withDatabase((database, settings) =>
    new KeyRotation(database, new SecretBox(new SecretKeys(settings))).run(),
  );
  const { rotated, unreadable } = result;
  report(options, result, () =>
    [
      `Secrets encrypted again: ${rotated}.`,
      unreadable.length === 0
        ? 'All are under the current key, so VERDICT_PREVIOUS_SECRET_KEYS can go.'
        : `No key that is set decrypts the secrets of: ${unreadable.join(', ')}. Add their key to VERDICT_PREVIOUS_SECRET_KEYS, or enter them again.`,
    ].join('\n'),
  );
  if (unreadable.length > 0) process.exitCode = EXIT.failed;
}
