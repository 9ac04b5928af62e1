import { ApiParam } from '@nestjs/swagger';
import { userOf } from '../identity/auth/auth.guard.js';
import { requestParameter } from '../platform/http/parameters.js';
import type { Scope } from './resources.service.js';

export const NAMESPACED: string = 'api/v1/namespaces/:namespace';

/** The caller and the `:namespace` of the address, as a `Scope`. */
export function CurrentScope(): ParameterDecorator {
  return requestParameter(
    (request): Scope => ({ user: userOf(request), namespace: (request.params as { namespace: string }).namespace }),
    ApiParam({ name: 'namespace', type: String, description: '`default` for your own, or a team' }),
  );
}
