import { Injectable } from '@nestjs/common';
import { type FieldProblem, InvalidInput } from '../../platform/errors/invalid-input.js';
import { Extensions } from '../../platform/extensions.js';
import { AddressPolicy } from '../../platform/outbound/address-policy.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import type { Accepted, Presented, ResourceKind, Saving } from '../../resources/resource-kind.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { newSecretProblems, storedSecretProblems } from './connector-secret.js';
import { ConnectorSpecDto } from './connector.dto.js';
import { type Connector, CONNECTOR_TRAFFIC, CONNECTORS } from './connector.js';
import { type HookEntity, HookStore } from './hook-store.js';
import { type Platform, PLATFORM_FIELDS } from './platforms/platform.js';
import { PLATFORMS } from './platforms/platforms.js';

@Injectable()
export class ConnectorKind implements ResourceKind<Connector> {
  readonly name: string = CONNECTORS.name;
  readonly isKeptWhileUsed: boolean = true;

  constructor(
    private readonly store: ResourceStore,
    private readonly hooks: HookStore,
    private readonly extensions: Extensions,
    private readonly addresses: AddressPolicy,
  ) {}

  async accept({ spec: json, before }: Saving<Connector>): Promise<Accepted<Connector>> {
    const spec: ConnectorSpecDto = parseDto(ConnectorSpecDto, json.value);
    // Its bindings, its stored events and its secrets are all one platform's.
    if (before !== undefined && before.spec.platform !== spec.platform)
      throw InvalidInput.at(['platform'], 'cannot be changed. Create another connector');
    const platform: Platform = PLATFORMS[spec.platform];
    const problems: FieldProblem[] = [
      ...this.problemsOf(spec, platform),
      ...newSecretProblems(this.store, spec, before),
    ];
    if (problems.length > 0) throw new InvalidInput(problems);

    const apiRoot: string | undefined = platform.api?.root(spec.baseUrl);
    if (spec.token !== undefined && apiRoot === undefined)
      throw InvalidInput.at(['baseUrl'], 'is required with a token');
    return {
      spec,
      state: { platform: spec.platform, carries: platform.carries, account: spec.botUserId },
      secrets: { destination: apiRoot ?? '', paths: [['token'], ['secret']] },
    };
  }

  async afterSave({ transaction, before }: Saving<Connector>, { id }: Connector): Promise<void> {
    if (before === undefined) await this.hooks.add(transaction, id);
  }

  async present(connector: Connector): Promise<Presented> {
    const hook: HookEntity | undefined = await this.hooks.findBy('connector_id', connector.id);
    return {
      status: {
        webhookUrl: hook && this.hooks.addressOf(hook),
        lastEventAt: (await this.extensions.of(CONNECTOR_TRAFFIC)[0]?.lastReceivedAt(connector.id)) ?? null,
        lastRefusal: hook?.lastRefusal ?? null,
        lastIgnored: hook?.lastIgnored ?? null,
        lastAccessFailure: hook?.lastAccessFailure ?? null,
        lastReplyFailure: hook?.lastReplyFailure ?? null,
        problems: storedSecretProblems(this.store, connector),
        usedBy: await this.store.usesOf(connector),
      },
    };
  }

  private *problemsOf(spec: ConnectorSpecDto, { fields }: Platform): Generator<FieldProblem> {
    for (const field of PLATFORM_FIELDS) {
      if (spec[field] !== undefined && !fields.includes(field))
        yield { path: [field], problem: `is not a field of a ${spec.platform} connector` };
    }
    for (const field of ['baseUrl', 'replyUrl'] as const) {
      const problem: string | undefined = spec[field] && this.addresses.problemWith(spec[field]);
      if (problem !== undefined) yield { path: [field], problem };
    }
    if (/[?#]/.test(spec.baseUrl ?? '')) yield { path: ['baseUrl'], problem: 'must not hold a query or a fragment' };
  }
}
