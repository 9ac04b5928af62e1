import type { Subcode } from '../../../src/platform/errors/subcode';

export interface FieldProblem {
  /** Inside the request's body or query. */
  readonly path: readonly (string | number)[];
  /** Completes a sentence that starts with the field. */
  readonly problem: string;
}

/** The management routes answer with `detail`, and the execution route with `error`. */
interface ErrorBody {
  readonly detail?: string;
  readonly errors?: readonly { readonly loc: (string | number)[]; readonly msg: string }[];
  readonly error?: { readonly message: string };
  readonly usedBy?: readonly { readonly kind: string; readonly name: string }[];
}

/** A request that was refused. A check made in the browser throws one too, so that both show alike. */
export class ApiFailure extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly problems: readonly FieldProblem[] = [],
    /** From the reply's `X-Error-Code`. Pages act on this, and never on the message. */
    readonly code?: string,
    /** What keeps a resource from being deleted. */
    readonly usedBy: NonNullable<ErrorBody['usedBy']> = [],
  ) {
    super(message);
  }

  static at(path: FieldProblem['path'], problem: string): ApiFailure {
    return new ApiFailure(400, `${path.join('.')} ${problem}`, [{ path, problem }]);
  }

  static async of(response: Response): Promise<ApiFailure> {
    // A proxy in front of the server may answer with a page.
    const { detail, errors = [], error, usedBy } = (await response.json().catch(() => ({}))) as ErrorBody;
    const problems: FieldProblem[] = errors.map(({ loc, msg }) => ({ path: loc.slice(1), problem: msg }));
    const message: string = detail ?? error?.message ?? `HTTP ${response.status}`;
    return new ApiFailure(
      response.status,
      message,
      problems,
      response.headers.get('x-error-code') ?? undefined,
      usedBy,
    );
  }
}

/** No reply came at all, so a write may or may not have been made. */
export class Unreachable extends Error {}

export function hasCode(error: unknown, code: Subcode): error is ApiFailure {
  return error instanceof ApiFailure && error.code === code;
}

/** What was asked for is gone, or closed to this user. */
export function isRefusal(error: unknown): boolean {
  return error instanceof ApiFailure && (error.status === 403 || error.status === 404);
}
