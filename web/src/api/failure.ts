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
}

/** A request that was refused. A check made in the browser throws one too, so that both show alike. */
export class ApiFailure extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly problems: readonly FieldProblem[] = [],
  ) {
    super(message);
  }

  /** The gateway's routes refuse a taken name with a 400. */
  get isConflict(): boolean {
    return this.status === 409 || this.message.endsWith(' already exists');
  }

  static at(path: FieldProblem['path'], problem: string): ApiFailure {
    return new ApiFailure(400, `${path.join('.')} ${problem}`, [{ path, problem }]);
  }

  static async of(response: Response): Promise<ApiFailure> {
    // A proxy in front of the server may answer with a page.
    const { detail, errors = [], error } = (await response.json().catch(() => ({}))) as ErrorBody;
    const problems: FieldProblem[] = errors.map(({ loc, msg }) => ({ path: loc.slice(1), problem: msg }));
    return new ApiFailure(response.status, detail ?? error?.message ?? `HTTP ${response.status}`, problems);
  }
}

/** No reply came at all. */
export class Unreachable extends Error {}
