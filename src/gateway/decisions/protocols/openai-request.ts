import { JsonText } from '../../../platform/json/json-text.js';
import { readableText } from '../../../platform/json/readable-text.js';
import type { DecisionRequest, NoulQuestion, Question } from '../question.js';

/** A request as OpenAI Decisions takes it, less its model. */
export function toOpenAiRequest({ state, questions }: DecisionRequest): { input: string; questions: object[] } {
  return {
    input: readableText(state),
    questions: [...questions].map(([name, question]) => ({ name, ...toOpenAiQuestion(question) })),
  };
}

function toOpenAiQuestion(question: Question): object {
  switch (question.type) {
    case 'noul':
      return { type: 'predicate', instructions: predicateInstructions(question) };
    case 'choice':
      return {
        type: 'choice',
        instructions: readableText(question.instructions),
        choices: [...question.criteria].map(([value, description]) => ({
          value,
          description: description.kind === 'null' ? undefined : readableText(description),
        })),
      };
    case 'score':
      return {
        type: 'score',
        instructions: readableText(question.instructions),
        levels: question.criteria.map((level, index) => ({ label: String(index), description: readableText(level) })),
      };
  }
}

/** A predicate has no field for criteria, so they travel inside its instructions. */
function predicateInstructions({ instructions, criteria = new Map() }: NoulQuestion): string {
  const described: Map<string, JsonText> = new Map([...criteria].filter(([, side]) => side.kind !== 'null'));
  return readableText(described.size === 0 ? instructions : JsonText.of({ instructions, criteria: described }));
}
