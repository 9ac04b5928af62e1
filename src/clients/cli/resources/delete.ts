import { ApiClient } from '../api-client.js';
import { report } from '../output.js';
import type { GetOptions } from './get.js';
import { type Kind, kindNamed, storeFor } from './kinds.js';

export async function remove(kindText: string, name: string, options: GetOptions): Promise<void> {
  const kind: Kind = kindNamed(kindText);
  await storeFor(new ApiClient(), kind, options).delete(name);
  report(options, { kind: kind.name, name, result: 'deleted' }, () => `${kind.name} ${name} deleted`);
}
