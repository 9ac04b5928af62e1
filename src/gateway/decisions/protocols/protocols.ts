import { Inject, Injectable } from '@nestjs/common';
import { type FieldPath, InvalidInput } from '../../../platform/errors/invalid-input.js';
import { AddressPolicy } from '../../../platform/outbound/address-policy.js';
import type { ProtocolName } from '../../catalog/model-document.js';
import { DECISION_PROTOCOLS, type DecisionProtocol } from './decision-protocol.js';

const MAX_ADDRESS_LENGTH: number = 2000;

@Injectable()
export class Protocols {
  constructor(
    @Inject(DECISION_PROTOCOLS) private readonly all: readonly DecisionProtocol[],
    private readonly addresses: AddressPolicy,
  ) {}

  named(name: ProtocolName): DecisionProtocol {
    return this.all.find((protocol) => protocol.name === name)!;
  }

  /** The endpoint for a service's root, its `/v1` base or the endpoint itself. A path prefix is kept. */
  endpointFor(name: ProtocolName, baseUrl: string, field: FieldPath): string {
    const address: string = baseUrl.trim();
    const problem: string | undefined = this.addresses.problemWith(address);
    if (problem !== undefined) throw InvalidInput.at(field, problem);
    if (/[?#]/.test(address)) throw InvalidInput.at(field, 'must not hold a query or a fragment');

    const { href, origin, pathname } = new URL(address);
    if (href.length > MAX_ADDRESS_LENGTH)
      throw InvalidInput.at(field, `must be at most ${MAX_ADDRESS_LENGTH} characters long`);
    const { resource } = this.named(name);
    const path: string = pathname.replace(/\/+$/, '') || '/v1';
    if (path.endsWith('/v1')) return `${origin}${path}/${resource}`;
    if (path.endsWith(`/${resource}`)) return origin + path;
    throw InvalidInput.at(field, `must be the service's root, or end in /v1 or /${resource}, for the protocol ${name}`);
  }
}
