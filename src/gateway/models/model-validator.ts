import { Injectable } from '@nestjs/common';
import { conflict } from '../../platform/errors/api-error.js';
import { InvalidInput, within } from '../../platform/errors/invalid-input.js';
import { isJsonObject, type JsonObject, objectOrEmpty } from '../../platform/json/json-text.js';
import { MASK, SecretKeeper, type SecretPath } from '../../platform/secrets/stored-secrets.js';
import { Text } from '../../platform/validation/fields.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import { Price } from '../billing/price.js';
import {
  API_KEY_PATH,
  ENV_PATH,
  envOf,
  envText,
  headerBlocksOf,
  type ModelDocument,
  modelTypeOf,
  PROTOCOL_NAMES,
  type ProtocolName,
} from '../catalog/model-document.js';
import { EMBEDDED_ENDPOINT, type Model, type ModelEntity } from '../catalog/model.entity.js';
import { RateLimit } from '../catalog/rate-limit.js';
import { CredentialsService } from '../credentials/credentials.service.js';
import { checkCustomHeaders } from '../credentials/custom-headers.js';
import { MODEL_ID_FORMAT } from '../decisions/execution.dto.js';
import { Protocols } from '../decisions/protocols/protocols.js';
import { ModelDto } from './model.dto.js';

const MAX_DOCUMENT_BYTES: number = 256 * 1024;
/** Other kinds of model keep credentials under names of their own. */
const SECRET_NAME: RegExp = /(key|secret|token|password)$/i;
/** Whoever reads `env` may merge it into an object. */
const UNSAFE_NAMES: readonly string[] = ['__proto__', 'constructor', 'prototype'];

class DecisionEnvDto {
  @Text({ max: 128, format: MODEL_ID_FORMAT }) model_id!: string;
  @Text({ max: 2000 }) base_url!: string;
}

export type ModelContent = Pick<Model, 'document' | 'secrets' | 'endpoint'>;

/** Turns a Model as it was sent into what is stored, by the same rules on the user's routes and the admin's. */
@Injectable()
export class ModelValidator {
  constructor(
    private readonly protocols: Protocols,
    private readonly credentials: CredentialsService,
    private readonly keeper: SecretKeeper,
  ) {}

  accept(json: unknown, { isPublic, before }: { isPublic: boolean; before?: ModelEntity }): ModelContent {
    const document: ModelDocument = parseDocument(json);
    refuseStale(document.metadata?.resourceVersion, before);
    delete document.metadata?.resourceVersion;
    delete objectOrEmpty(document.status).warnings;

    const endpoint: string | null =
      modelTypeOf(document) === 'decision' ? this.decisionEndpoint(document, isPublic) : null;
    const destination: string = endpoint ?? addressOfOtherModel(document);

    const key: string | undefined = envText(document, 'api_key')?.trim();
    if (key && key !== MASK) this.credentials.checkKey(key, { isPublic, endpoint: destination }, API_KEY_PATH);
    const paths: SecretPath[] = secretPaths(document);
    return { document, endpoint, secrets: this.keeper.extract(document, { paths, destination }, before?.secrets) };
  }

  private decisionEndpoint(document: ModelDocument, isPublic: boolean): string {
    const protocol: ProtocolName | undefined = PROTOCOL_NAMES.find((name) => name === document.spec.protocol);
    if (protocol === undefined) throw InvalidInput.at(['spec', 'protocol'], `must be ${PROTOCOL_NAMES.join(' or ')}`);
    if (typeof document.spec.apiFormat === 'string') {
      throw InvalidInput.at(['spec', 'apiFormat'], 'must be left out of a decision model');
    }
    const { base_url: baseUrl } = within(ENV_PATH, () => parseDto(DecisionEnvDto, envOf(document), 'ignore'));
    if (baseUrl === EMBEDDED_ENDPOINT && isPublic && protocol === 'systemone') return EMBEDDED_ENDPOINT;

    const endpoint: string = this.protocols.endpointFor(protocol, baseUrl, [...ENV_PATH, 'base_url']);
    if (envText(document, 'api_key')?.trim()) return endpoint;
    throw InvalidInput.at(
      API_KEY_PATH,
      'is missing. For a server that needs no key, any placeholder will do, such as "none"',
    );
  }
}

function parseDocument(json: unknown): ModelDocument {
  const { spec } = parseDto(ModelDto, json, 'ignore');
  if (Buffer.byteLength(JSON.stringify(json)) > MAX_DOCUMENT_BYTES) {
    throw InvalidInput.at([], `must be at most ${MAX_DOCUMENT_BYTES} bytes of JSON`);
  }
  if (spec.allowedUsers !== undefined && !Array.isArray(spec.allowedUsers)) {
    throw InvalidInput.at(['spec', 'allowedUsers'], 'must be a list of user names');
  }
  if (spec.price !== undefined) checkPrice(json as ModelDocument);
  // As with a price, a mistyped field must not pass for no limit.
  if (spec.rateLimit !== undefined) {
    within(['spec', 'rateLimit'], () => parseDto(RateLimit, (json as ModelDocument).spec.rateLimit));
  }
  const env: unknown = spec.modelConfig?.env ?? {};
  if (!isJsonObject(env)) throw InvalidInput.at(ENV_PATH, 'must be an object');
  if (typeof (env.api_key ?? '') !== 'string') throw InvalidInput.at(API_KEY_PATH, 'must be text');
  refuseUnsafeNames(env, ENV_PATH);
  // A copy, because its secrets are about to be masked and the save may have to run again.
  return structuredClone(json) as ModelDocument;
}

/** A copy that was read before a change would undo it, and put back a user who was taken off the whitelist. */
function refuseStale(given: unknown, before: ModelEntity | undefined): void {
  if (given === undefined || given === null) return;
  if (typeof given !== 'string' && typeof given !== 'number') {
    throw InvalidInput.at(['metadata', 'resourceVersion'], 'must be the text that the server gave');
  }
  if (before !== undefined && String(given) !== String(before.revision)) {
    throw conflict(
      `Model '${before.name}' has changed since it was read: its resourceVersion is now ${before.revision}`,
      'stale_version',
    );
  }
}

/** Unlike elsewhere in a Model, an unknown field is refused: a mistyped `output` would make it free. */
function checkPrice(document: ModelDocument): void {
  if (!['decision', 'llm'].includes(modelTypeOf(document)))
    throw InvalidInput.at(['spec', 'price'], 'is for decision and chat models only');
  within(['spec', 'price'], () => parseDto(Price, document.spec.price));
}

function refuseUnsafeNames(value: unknown, path: SecretPath): void {
  if (typeof value !== 'object' || value === null) return;
  for (const [name, member] of Object.entries(value as JsonObject)) {
    if (UNSAFE_NAMES.includes(name)) throw InvalidInput.at([...path, name], 'is not allowed as a name');
    refuseUnsafeNames(member, [...path, name]);
  }
}

/** With no address, a client picks one by the provider's name. */
function addressOfOtherModel(document: ModelDocument): string {
  const address: string = (envText(document, 'base_url') ?? '').trim();
  return address.replace(/(?<!\/)\/+$/, '') || (envText(document, 'model') ?? '');
}

function secretPaths(document: ModelDocument): SecretPath[] {
  const keys: string[] = Object.keys(envOf(document)).filter((name) => SECRET_NAME.test(name));
  return [
    ...keys.map((name) => [...ENV_PATH, name]),
    ...headerBlocksOf(document).flatMap(({ path, headers }) =>
      checkCustomHeaders(headers, path).map((name) => [...path, name]),
    ),
  ];
}
