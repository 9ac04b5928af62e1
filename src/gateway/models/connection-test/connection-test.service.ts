import { Injectable } from '@nestjs/common';
import type { User } from '../../../identity/teams/user.entity.js';
import { ApiError } from '../../../platform/errors/api-error.js';
import { InvalidInput } from '../../../platform/errors/invalid-input.js';
import { JsonText } from '../../../platform/json/json-text.js';
import { MASK } from '../../../platform/secrets/stored-secrets.js';
import { Settings } from '../../../platform/settings/settings.js';
import { PROTOCOL_NAMES, type ProtocolName } from '../../catalog/model-document.js';
import { usableKey } from '../../credentials/credentials.service.js';
import { checkCustomHeaders, type HeaderEntry, sendableHeaders } from '../../credentials/custom-headers.js';
import { callerValue, hasPlaceholder, modelConfigValues } from '../../credentials/placeholders.js';
import { Admission } from '../../decisions/admission/admission.js';
import type { ReleasePlace } from '../../decisions/admission/capacity.js';
import { ExecutionError, withModelDeadline } from '../../decisions/execution-error.js';
import { MODEL_ID_FORMAT } from '../../decisions/execution.dto.js';
import { type UncheckedReply, validAnswers } from '../../decisions/unchecked-reply.js';
import { Protocols } from '../../decisions/protocols/protocols.js';
import { type ProviderCall, ProviderClient } from '../../decisions/provider-client.js';
import type { DecisionRequest } from '../../decisions/question.js';
import type { ConnectionResultDto, ConnectionTestDto } from './connection-test.dto.js';

const PROBE: DecisionRequest = {
  state: JsonText.of('Connection test'),
  questions: new Map([['connected', { type: 'noul', instructions: JsonText.of('Is this a connection test?') }]]),
};

export interface ConnectionResult extends ConnectionResultDto {
  /** Set if the call was made, and failed. */
  readonly cause?: ApiError;
}

/** Sends one real question with the key that the caller typed. It reads no stored secret and calls no resolver. */
@Injectable()
export class ConnectionTestService {
  constructor(
    private readonly protocols: Protocols,
    private readonly providers: ProviderClient,
    private readonly admission: Admission,
    private readonly settings: Settings,
  ) {}

  async test(user: User, test: ConnectionTestDto, hangup: AbortSignal): Promise<ConnectionResult> {
    const objection: string | undefined = objectionTo(test);
    if (objection !== undefined) return { success: false, message: objection };
    const release: ReleasePlace = await this.admission.admit(user, undefined, test.base_url, 0);
    try {
      const reply: UncheckedReply = await withModelDeadline(
        this.settings.VERDICT_DECISION_TIMEOUT_MS,
        hangup,
        async (signal) => this.providers.ask(this.callFor(user, test, signal), PROBE),
      );
      if (validAnswers(PROBE.questions, reply).size === 0) throw new ExecutionError('invalidReply');
      return { success: true, message: 'Decision connection successful' };
    } catch (error: unknown) {
      if (error instanceof ApiError)
        return { success: false, message: `Decision connection failed: ${error.message}`, cause: error };
      throw error;
    } finally {
      release();
    }
  }

  private callFor(user: User, test: ConnectionTestDto, signal: AbortSignal): ProviderCall {
    const protocol: ProtocolName | undefined = PROTOCOL_NAMES.find((name) => name === test.provider_type);
    if (protocol === undefined) throw InvalidInput.at(['provider_type'], `must be ${PROTOCOL_NAMES.join(' or ')}`);
    if (!MODEL_ID_FORMAT.pattern.test(test.model_id)) throw InvalidInput.at(['model_id'], MODEL_ID_FORMAT.problem);
    checkCustomHeaders(test.custom_headers, ['custom_headers']);

    const headers: HeaderEntry[] = Object.entries(test.custom_headers ?? {}) as [string, string][];
    return {
      protocol,
      endpoint: this.protocols.endpointFor(protocol, test.base_url, ['base_url']),
      modelId: test.model_id,
      headers: {
        ...sendableHeaders(headers, (name) => callerValue(name, user) ?? modelConfigValues(test).get(name)),
        authorization: `Bearer ${test.api_key.trim()}`,
      },
      requestId: 'decision_connection_test',
      signal,
    };
  }
}

function objectionTo({
  provider_type,
  model_id,
  api_key,
  custom_headers,
  model_category_type,
}: ConnectionTestDto): string | undefined {
  if (!provider_type || !model_id || !api_key) return 'Missing required fields: provider_type, model_id, api_key';
  if (hasPlaceholder(api_key)) return 'Connection tests require a literal API key';
  if (usableKey(api_key) === undefined) return 'Model credentials unavailable';
  if (api_key.trim() === MASK) return 'Enter the API key again to test the connection: a stored key is never read back';
  if (Object.values(custom_headers ?? {}).includes(MASK))
    return "Enter the headers' values again to test the connection";
  if (model_category_type !== 'decision')
    return 'Only decision models can be tested: model_category_type must be decision';
  return undefined;
}
