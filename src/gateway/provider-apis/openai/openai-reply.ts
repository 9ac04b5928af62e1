import type { Usage } from '../../billing/usage.js';
import type { Answer } from '../../decisions/answer.js';
import type { Execution } from '../../decisions/execution.service.js';
import type { OpenAiAnswerDto, OpenAiDecisionDto, OpenAiQuestionDto, OpenAiUsageDto } from './openai.dto.js';

export function toOpenAiDecision(
  model: string,
  asked: ReadonlyMap<string, OpenAiQuestionDto>,
  { answers, usage, notes }: Execution,
): OpenAiDecisionDto {
  return {
    model,
    answers: [...asked].map(([name, question]) => toOpenAiAnswer(question, answers.get(name)!)),
    usage: toOpenAiUsage(usage),
    notes,
  };
}

function toOpenAiAnswer(
  { name: given, choices = [], levels = [] }: OpenAiQuestionDto,
  answer: Answer,
): OpenAiAnswerDto {
  const name: string | null = given ?? null;
  switch (answer.type) {
    case 'refusal':
      return { type: 'refusal', name };
    case 'noul':
      return { type: 'predicate', name, probability: answer.noul };
    case 'choice':
      return {
        type: 'choice',
        name,
        choice: choices.find(({ value }) => String(value) === answer.choice)!.value,
        confidence: answer.confidence,
        probabilities: choices.map(({ value }) => ({ value, probability: answer.probabilities[String(value)]! })),
      };
    case 'score':
      return {
        type: 'score',
        name,
        score: answer.score,
        confidence: answer.confidence,
        probabilities: levels.map(({ label }, value) => ({ value, label, probability: answer.probabilities[value]! })),
      };
  }
}

/** The format has no way to say that a count is unknown. */
function toOpenAiUsage({ input_tokens = 0, output_tokens = 0, total_tokens }: Usage = {}): OpenAiUsageDto {
  return {
    input_tokens,
    input_tokens_details: { cached_tokens: 0, cache_write_tokens: 0 },
    output_tokens,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: total_tokens ?? input_tokens + output_tokens,
  };
}
