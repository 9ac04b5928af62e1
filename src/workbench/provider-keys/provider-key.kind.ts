import { Injectable } from '@nestjs/common';
import { PROTOCOL_NAMES, type ProtocolName } from '../../gateway/catalog/model-document.js';
import type { Model } from '../../gateway/catalog/model.entity.js';
import { CredentialsService, type SealedCredential } from '../../gateway/credentials/credentials.service.js';
import { checkCustomHeaders, type HeaderEntry } from '../../gateway/credentials/custom-headers.js';
import { Protocols } from '../../gateway/decisions/protocols/protocols.js';
import { conflict } from '../../platform/errors/api-error.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { MASK, sealedAt } from '../../platform/secrets/stored-secrets.js';
import { isHttpUrl } from '../../platform/settings/setting-rules.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import type { Accepted, Presented, ResourceKind, Saving } from '../../resources/resource-kind.js';
import { ResourceStore } from '../../resources/resource-store.js';
import type { Resource } from '../../resources/resource.entity.js';
import { refuseLiteralPlaceholders } from './literal-placeholders.js';
import { ProviderKeySpecDto } from './provider-key.dto.js';

const KNOWN_ORIGINS: ReadonlyMap<string, string> = new Map([
  ['typesafe', 'https://api.typesafe.ai'],
  ['openai', 'https://api.openai.com'],
]);

interface ProviderKeyState {
  readonly origin: string;
  /** The other endpoint, for each protocol that it suits. */
  readonly endpoints?: Partial<Record<ProtocolName, string>>;
}

export type ProviderKey = Resource<ProviderKeySpecDto, ProviderKeyState>;

/** A namespace's own key for one provider, which its decisions on that provider's public models use, unbilled. */
@Injectable()
export class ProviderKeyKind implements ResourceKind<ProviderKey> {
  readonly name: string = 'ProviderKey';
  readonly isOwnersOnly: boolean = true;

  constructor(
    private readonly store: ResourceStore,
    private readonly protocols: Protocols,
    private readonly credentials: CredentialsService,
  ) {}

  async accept({ spec: json, namespace, name }: Saving<ProviderKey>): Promise<Accepted<ProviderKey>> {
    const spec: ProviderKeySpecDto = parseDto(ProviderKeySpecDto, json.value);
    const headers: string[] = checkCustomHeaders(spec.headers, ['headers']);
    refuseLiteralPlaceholders(spec);
    const origin: string = originOf(spec.provider);
    const endpoints: ProviderKeyState['endpoints'] =
      spec.endpoint === undefined ? undefined : this.endpointsAt(spec.endpoint);
    const destination: string = endpoints === undefined ? origin : Object.values(endpoints)[0]!;
    if (spec.apiKey.trim() !== MASK)
      this.credentials.checkKey(spec.apiKey, { isPublic: false, endpoint: destination }, ['apiKey']);

    const other: ProviderKey | undefined = keyAt(await this.allIn(namespace.id), origin);
    if (other !== undefined && other.name !== name)
      throw conflict(`ProviderKey '${other.name}' is already the key for ${origin}`, 'provider_taken');
    return {
      spec,
      state: { origin, endpoints },
      secrets: { destination, paths: [['apiKey'], ...headers.map((header) => ['headers', header])] },
    };
  }

  present({ state }: ProviderKey): Promise<Presented> {
    return Promise.resolve({ status: { origin: state.origin } });
  }

  allIn(namespaceId: number): Promise<ProviderKey[]> {
    return this.store.all<ProviderKey>(this, namespaceId);
  }

  private endpointsAt(address: string): Partial<Record<ProtocolName, string>> {
    const endpoints: Partial<Record<ProtocolName, string>> = {};
    let refusal: unknown;
    for (const protocol of PROTOCOL_NAMES) {
      try {
        endpoints[protocol] = this.protocols.endpointFor(protocol, address, ['endpoint']);
      } catch (error: unknown) {
        refusal ??= error;
      }
    }
    if (Object.keys(endpoints).length === 0) throw refusal;
    return endpoints;
  }
}

/** What a namespace with these keys uses on a public model in place of all of the model's own credentials, if anything. */
export function ownKeyFor(keys: readonly ProviderKey[], model: Model): SealedCredential | undefined {
  const key: ProviderKey | undefined = keyAt(keys, new URL(model.endpoint!).origin);
  if (key === undefined) return undefined;

  const { spec, state, secrets } = key;
  const endpoint: string | undefined = state.endpoints
    ? state.endpoints[model.document.spec.protocol as ProtocolName]
    : model.endpoint!;
  const headers: HeaderEntry[] = Object.keys(spec.headers ?? {}).flatMap((header) => {
    const sealed: string | undefined = sealedAt(secrets, ['headers', header]);
    return sealed === undefined ? [] : [[header, sealed] as const];
  });
  // At an endpoint of the other protocol there is no key to send. The call fails, and never falls back.
  const sealedKey: string | undefined = endpoint && sealedAt(secrets, ['apiKey']);
  return { isPublic: false, endpoint: endpoint ?? '', key: sealedKey, headers, modelConfig: new Map() };
}

function keyAt(keys: readonly ProviderKey[], origin: string): ProviderKey | undefined {
  return keys.find(({ state }) => state.origin === origin);
}

function originOf(provider: string): string {
  const known: string | undefined = KNOWN_ORIGINS.get(provider.toLowerCase());
  if (known !== undefined) return known;
  if (isHttpUrl(provider) && !/[@?#]/.test(provider)) return new URL(provider).origin;
  throw InvalidInput.at(
    ['provider'],
    `must be ${[...KNOWN_ORIGINS.keys()].join(', ')} or a provider's address, such as https://openrouter.ai`,
  );
}
