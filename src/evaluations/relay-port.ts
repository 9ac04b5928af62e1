import { Injectable } from '@nestjs/common';
import type { Relay } from '../decisions/provider-client.js';

/** Daemons depend on evaluations, so they fill this in. */
@Injectable()
export class RelayPort {
  find!: (namespaceId: number, daemon: string) => Promise<Relay | undefined>;
}
