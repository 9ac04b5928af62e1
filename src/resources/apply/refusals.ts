import { ApiError } from '../../platform/errors/api-error.js';
import type { AppliedDto, ApplyRefusal, ObjectionDto } from './apply.dto.js';

/** The sentence names the first few causes, and the reply's other fields hold them all. */
const MAX_CAUSES_NAMED: number = 5;

export function refuseFailures(items: readonly AppliedDto[]): void {
  const failed: AppliedDto[] = items.filter(({ result }) => result === 'failed');
  const causes: string[] = failed.map(({ kind, name, message }) => `${kind} '${name}': ${message}`);
  refuse(400, 'invalid_request', causes, { failed });
}

export function refuseObjections(all: readonly ObjectionDto[], isForced: boolean): void {
  const objections: ObjectionDto[] = all.filter(({ canBeForced }) => !(isForced && canBeForced));
  refuse(
    409,
    'conflict',
    objections.map(({ message }) => message),
    { objections },
  );
}

export function refuseSecrets(wouldMakeSecrets: readonly AppliedDto[]): void {
  const causes: string[] = wouldMakeSecrets.map(({ kind, name }) => `${kind} '${name}' would get a new secret`);
  refuse(409, 'conflict', causes, { wouldMakeSecrets });
}

function refuse(status: number, code: string, causes: readonly string[], details: ApplyRefusal): void {
  if (causes.length === 0) return;
  const more: string = causes.length > MAX_CAUSES_NAMED ? `; and ${causes.length - MAX_CAUSES_NAMED} more` : '';
  const message: string = `Nothing was applied. ${causes.slice(0, MAX_CAUSES_NAMED).join('; ')}${more}`;
  throw new ApiError(status, code, message, { details });
}
