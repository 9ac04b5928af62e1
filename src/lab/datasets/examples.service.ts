import { Injectable } from '@nestjs/common';
import { isEmbedded } from '../../gateway/catalog/access-policy.js';
import { MAX_EXAMPLES_PER_QUESTION } from '../../gateway/decisions/embedded/read-request.js';
import { MAX_CHARACTERS } from '../../gateway/decisions/embedded/text.js';
import type { Question } from '../../gateway/decisions/question.js';
import { conflict } from '../../platform/errors/api-error.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { JsonText } from '../../platform/json/json-text.js';
import { MAX_RESOURCE_BYTES } from '../../resources/envelope.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { budgetFor } from '../../workbench/evaluations/context/budget.js';
import type { Variant } from '../../workbench/library/decision-access.js';
import { questionOf, type RunnableDecision, specOf } from '../../workbench/library/decision.js';
import { DecisionKind } from '../../workbench/library/decision.kind.js';
import { RunnableDecisions } from '../runnable-decisions.js';
import { DatasetAccess, type OpenDataset } from './dataset-access.js';
import type { CopiedExamplesDto } from './dataset.dto.js';
import { exampleKeyOf, exampleKeysIn, examplesIn, withExamples } from './examples.js';
import { labelsAnswers } from './label-kind.js';
import { RowStore } from './row-store.js';

/** Examples must not crowd out the message that they are meant to help with. */
const MIN_ROOM_BYTES: number = 4000;
const ENVELOPE_BYTES: number = 4096;

/** Copies rows into a decision's criteria, as its next version. */
@Injectable()
export class ExamplesService {
  constructor(
    private readonly resources: ResourcesService,
    private readonly decisions: DecisionKind,
    private readonly runnables: RunnableDecisions,
    private readonly access: DatasetAccess,
    private readonly rows: RowStore,
  ) {}

  async copy(scope: Scope, name: string, perAnswer: number): Promise<CopiedExamplesDto> {
    const opened: OpenDataset = await this.access.open(scope, name, 'update');
    const { dataset, decision, user } = opened;
    const before: Question = questionOf(decision.state);
    if (!labelsAnswers(dataset.spec.labels, before))
      throw conflict(
        "Yes/no labels do not say which of the question's answers a row is an example of",
        'labels_not_answers',
      );

    const added: Map<string, string[]> = await this.pick(dataset.id, before, perAnswer);
    const hasNew: boolean = [...added.values()].some((texts) => texts.length > 0);
    const question: JsonText = hasNew ? withExamples(before, added) : JsonText.parse(decision.state.question);
    const spec: JsonText = JsonText.of({ ...specOf(decision), question });
    const variant: Variant = { ...decision.state, question: question.text, runnerId: user.id };
    requireRoomForExamples(await this.runnables.require(decision, variant), spec);

    const { resource } = await this.resources.edit(this.decisions, scope, decision.name, (current) => {
      if (current.id === decision.id && current.revision === decision.revision) return spec;
      throw conflict(`Decision '${decision.name}' was changed meanwhile. Try again`, 'stale_version');
    });
    return {
      decision: decision.name,
      version: resource.state.version,
      added: [...added].map(([value, texts]) => ({ value, rows: texts.length })),
    };
  }

  /** The first rows of each answer that are short enough and not examples yet. */
  private async pick(datasetId: number, question: Question, perAnswer: number): Promise<Map<string, string[]>> {
    const had: Map<string, JsonText[]> = examplesIn(question);
    const seen: Set<string> = exampleKeysIn(question);
    const added: Map<string, string[]> = new Map([...had.keys()].map((answer) => [answer, []]));
    for await (const page of this.rows.all(datasetId)) {
      for (const { label, text } of page) {
        const texts: string[] | undefined = added.get(label);
        if (texts === undefined || texts.length + had.get(label)!.length >= perAnswer) continue;
        if (text.length > MAX_CHARACTERS || seen.has(exampleKeyOf(text))) continue;
        seen.add(exampleKeyOf(text));
        texts.push(text);
      }
    }
    return added;
  }
}

function requireRoomForExamples(runnable: RunnableDecision, spec: JsonText): void {
  const tooMany = (cause: string): InvalidInput => InvalidInput.at(['perAnswer'], `must be lower: ${cause}`);
  if (Buffer.byteLength(spec.text) > MAX_RESOURCE_BYTES - ENVELOPE_BYTES) {
    throw tooMany(`the decision would be larger than ${MAX_RESOURCE_BYTES} bytes`);
  }
  if (isEmbedded(runnable.model)) {
    if ([...examplesIn(runnable.question).values()].flat().length <= MAX_EXAMPLES_PER_QUESTION) return;
    throw tooMany(`the embedded model takes at most ${MAX_EXAMPLES_PER_QUESTION} examples in a question`);
  }
  if (budgetFor([runnable]) < MIN_ROOM_BYTES) {
    throw tooMany(`the examples would leave the model less than ${MIN_ROOM_BYTES} bytes for the message`);
  }
}
