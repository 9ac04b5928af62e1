import { Injectable } from '@nestjs/common';
import { InvalidInput } from '../errors/invalid-input.js';
import { type JsonObject, objectOrEmpty } from '../json/json-text.js';
import { SecretBox } from './secret-box.js';

/** A stored secret reads back as this. Sending it in a save keeps the stored value. */
export const MASK: string = '***';

export type SecretPath = readonly string[];

/** The secrets of one document. Every table keeps them in a column named `secrets`, where key rotation finds them. */
export interface StoredSecrets {
  /** Where their owner meant them to go. */
  readonly destination: string;
  /** Each is sealed on its own, by path, so that keeping one never needs it decrypted. */
  readonly sealed: Readonly<Record<string, string>>;
}

export interface SecretFields {
  readonly paths: readonly SecretPath[];
  readonly destination: string;
}

export function sealedAt({ sealed }: StoredSecrets, path: SecretPath): string | undefined {
  return sealed[JSON.stringify(path)];
}

@Injectable()
export class SecretKeeper {
  constructor(private readonly box: SecretBox) {}

  /** Takes the secrets out of `document`, and leaves the mask in the place of each. */
  extract(document: object, { paths, destination }: SecretFields, before?: StoredSecrets): StoredSecrets {
    const sealed: Record<string, string> = {};
    for (const path of paths) {
      const holder: JsonObject = objectOrEmpty(
        path.slice(0, -1).reduce<unknown>((at, key) => objectOrEmpty(at)[key], document),
      );
      const value: unknown = holder[path.at(-1)!];
      if (typeof value !== 'string' || value === '') continue;
      sealed[JSON.stringify(path)] = value.trim() === MASK ? kept(path, destination, before) : this.box.seal(value);
      holder[path.at(-1)!] = MASK;
    }
    return { destination, sealed };
  }

  /** Whether they hold the same values. One that cannot be decrypted equals only itself, so entering it again counts. */
  areSame(one: StoredSecrets, other: StoredSecrets): boolean {
    const valueOf = (sealed: string | undefined): string | undefined => sealed && (this.box.tryOpen(sealed) ?? sealed);
    return Object.keys({ ...one.sealed, ...other.sealed }).every(
      (path) => valueOf(one.sealed[path]) === valueOf(other.sealed[path]),
    );
  }
}

/** Without this, whoever may edit a document could send its secret to an address of their own. */
function kept(path: SecretPath, destination: string, before: StoredSecrets | undefined): string {
  const sealed: string | undefined = before && sealedAt(before, path);
  if (sealed === undefined) throw InvalidInput.at(path, `is ${MASK}, but there is no stored value to keep`);
  if (before?.destination !== destination)
    throw InvalidInput.at(path, 'must be entered again, because the address changed');
  return sealed;
}
