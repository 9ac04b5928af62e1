import { appendFileSync, closeSync, existsSync, fchmodSync, fstatSync, openSync, rmSync } from 'node:fs';
import type { AppliedDto } from '../../../resources/apply/apply.dto.js';
import { CommandError, EXIT, usageError } from '../exit.js';

const OWNER_ONLY: number = 0o600;

/** Where the secrets that an apply makes are kept. Lines are only added, since earlier ones cannot be read again. */
export class SecretsFile {
  private readonly descriptor: number;

  /** Open it before the apply, so that a path which cannot be written costs no secret. */
  constructor(private readonly path: string) {
    const isNew: boolean = !existsSync(path);
    try {
      this.descriptor = openSync(path, 'a', OWNER_ONLY);
      if (fstatSync(this.descriptor).isFile()) fchmodSync(this.descriptor, OWNER_ONLY);
    } catch (error: unknown) {
      throw usageError(`--secrets-file cannot be written: ${(error as Error).message}. Nothing was applied`);
    }
    process.once('exit', () => {
      const isUnused: boolean = isNew && fstatSync(this.descriptor).size === 0;
      closeSync(this.descriptor);
      if (isUnused) rmSync(path, { force: true });
    });
  }

  keep(items: readonly AppliedDto[]): void {
    const made: AppliedDto[] = items.filter(({ secrets }) => secrets);
    const lines: string[] = made.map(
      ({ kind, namespace, name, secrets }) => `${JSON.stringify({ kind, namespace, name, secrets })}\n`,
    );
    try {
      appendFileSync(this.descriptor, lines.join(''));
    } catch (error: unknown) {
      const owners: string = made.map(({ kind, name }) => `${kind} '${name}'`).join(', ');
      const cause: string = `${this.path} could not be written: ${(error as Error).message}`;
      throw new CommandError(EXIT.failed, `All was applied, but ${cause}. Renew the secrets of ${owners}`);
    }
  }
}
