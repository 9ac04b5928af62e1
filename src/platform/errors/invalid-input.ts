import { ApiError } from './api-error.js';

export type FieldPath = readonly (string | number)[];

export interface FieldProblem {
  readonly path: FieldPath;
  /** Completes a sentence that starts with the field, such as "must be an array". It never repeats the value. */
  readonly problem: string;
  /** For a client that must tell this problem from others. */
  readonly type?: 'reference_not_found';
}

const MAX_PROBLEMS_SHOWN: number = 10;
const MAX_NAME_SHOWN: number = 100;

/** Input that breaks a rule, with each field and cause. */
export class InvalidInput extends ApiError {
  readonly problems: readonly FieldProblem[];

  constructor(
    problems: readonly FieldProblem[],
    readonly source: 'body' | 'query' | 'path' = 'body',
  ) {
    const shown: FieldProblem[] = problems.slice(0, MAX_PROBLEMS_SHOWN);
    super(400, 'invalid_request', shown.map((each) => `${fieldName(each.path) || source} ${each.problem}`).join('; '));
    this.problems = shown;
  }

  static at(path: FieldPath, problem: string): InvalidInput {
    return new InvalidInput([{ path, problem }]);
  }

  /** The same problems, seen from a document that holds the checked value at `parent`. */
  under(parent: FieldPath): InvalidInput {
    return new InvalidInput(
      this.problems.map((each) => ({ ...each, path: [...parent, ...each.path] })),
      this.source,
    );
  }
}

/** A resource that cannot be saved. Its routes answer 400, where other bad input gets 422. */
export class InvalidResource extends InvalidInput {
  constructor(kind: string, { problems }: InvalidInput) {
    super(problems);
    this.message = `Invalid ${kind} resource: ${this.message}`;
  }
}

/** Runs the saving of a resource, and reports bad input as that resource's. */
export async function savingResource<Result>(kind: string, save: () => Promise<Result>): Promise<Result> {
  try {
    return await save();
  } catch (error: unknown) {
    throw error instanceof InvalidInput ? new InvalidResource(kind, error) : error;
  }
}

export function fieldName(path: FieldPath): string {
  return path
    .map((step, index) => {
      if (typeof step === 'number') return `[${step}]`;
      return `${index === 0 ? '' : '.'}${step.slice(0, MAX_NAME_SHOWN).toWellFormed()}`;
    })
    .join('');
}

/** Runs a check of one part of a document, and reports what it finds under that part's path. */
export function within<Result>(parent: FieldPath, check: () => Result): Result {
  try {
    return check();
  } catch (error: unknown) {
    throw error instanceof InvalidInput ? error.under(parent) : error;
  }
}
