import { KeyRotation, type RotationResult } from '../../../gateway/credentials/key-rotation.js';
import { SecretBox } from '../../../platform/secrets/secret-box.js';
import { SecretKeys } from '../../../platform/secrets/secret-keys.js';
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
