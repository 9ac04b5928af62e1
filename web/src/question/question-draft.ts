import type { QuestionType } from '../../../src/gateway/decisions/question';
import { MIN_LEVELS, parseQuestion } from '../../../src/gateway/decisions/request-validator';
import { JsonText, objectOrEmpty } from '../../../src/platform/json/json-text';
import type { FieldProblem } from '../api/failure';
import { checkedAt, indented, objectOf } from '../api/json';

/** One side, option or level. Only an option has a name of its own. */
export interface CriterionDraft {
  readonly name: string;
  readonly description: string;
  /** One a line. */
  readonly examples: string;
}

/** A question as it is being edited. While `json` is set, that text is the question. */
export interface QuestionDraft {
  readonly type: QuestionType;
  readonly instructions: string;
  readonly criteria: readonly CriterionDraft[];
  readonly json?: string;
}

export const BLANK_CRITERION: CriterionDraft = { name: '', description: '', examples: '' };
export const BLANK_QUESTION: QuestionDraft = {
  type: 'noul',
  instructions: '',
  criteria: [BLANK_CRITERION, BLANK_CRITERION],
};

const SIDES: readonly string[] = ['true', 'false'];

export function withType(draft: QuestionDraft, type: QuestionType): QuestionDraft {
  const missing: number = Math.max(0, MIN_LEVELS - draft.criteria.length);
  return { ...draft, type, criteria: [...draft.criteria, ...Array<CriterionDraft>(missing).fill(BLANK_CRITERION)] };
}

/** The question, checked by the server's own validator. A problem is reported at the draft's inputs under `path`. */
export function questionOf(draft: QuestionDraft, path: FieldProblem['path']): JsonText {
  return checkedAt(draft.json === undefined ? path : [...path, 'json'], () => {
    const question: JsonText = draft.json === undefined ? formJson(draft) : JsonText.parse(draft.json);
    parseQuestion(question);
    return question;
  });
}

export function asJson(draft: QuestionDraft): QuestionDraft {
  return { ...draft, json: indented(formJson(draft)) };
}

/** The form, if it can hold all of this valid question. Otherwise its JSON, so that editing never drops a part. */
export function draftOf(question: JsonText): QuestionDraft {
  const written: JsonText = JsonText.of(parseQuestion(question));
  const { type, instructions } = written.value as { type: QuestionType; instructions: unknown };
  const draft: QuestionDraft = {
    type,
    instructions: textOrBlank(instructions),
    criteria: criteriaOf(type, written.member('criteria')),
  };
  return indented(formJson(draft)) === indented(written) ? draft : { ...draft, json: indented(written) };
}

export function examplesOf({ examples }: CriterionDraft): string[] {
  return examples.split('\n').filter((line) => line.trim() !== '');
}

function formJson({ type, instructions, criteria }: QuestionDraft): JsonText {
  const contents: unknown[] = criteria.map(contentOf);
  switch (type) {
    case 'noul': {
      const sides: [string, unknown][] = SIDES.flatMap((side, index) =>
        contents[index] ? [[side, contents[index]]] : [],
      );
      return JsonText.of({ type, instructions, criteria: sides.length === 0 ? undefined : objectOf(sides) });
    }
    case 'choice':
      return JsonText.of({
        type,
        instructions,
        criteria: objectOf(criteria.map(({ name }, index) => [name, contents[index]])),
      });
    case 'score':
      return JsonText.of({ type, instructions, criteria: contents });
  }
}

function contentOf(criterion: CriterionDraft): unknown {
  const description: string | undefined = criterion.description || undefined;
  const examples: string[] = examplesOf(criterion);
  return examples.length === 0 ? (description ?? null) : { description, examples };
}

function criteriaOf(type: QuestionType, criteria: JsonText | undefined): CriterionDraft[] {
  switch (type) {
    case 'noul':
      return SIDES.map((side) => criterionOf('', criteria?.member(side)?.value));
    case 'choice':
      return criteria!.members().map(([name, { value }]) => criterionOf(name, value));
    case 'score':
      return criteria!.items().map(({ value }) => criterionOf('', value));
  }
}

function criterionOf(name: string, content: unknown): CriterionDraft {
  const { description = content, examples } = objectOrEmpty(content);
  return {
    name,
    description: textOrBlank(description),
    examples: Array.isArray(examples) ? examples.map(textOrBlank).join('\n') : '',
  };
}

function textOrBlank(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
