import type { QuestionShape } from '../../../../src/gateway/decisions/question';
import { type Chain, stepsOf } from '../../../../src/workbench/rules/chain';
import { reviewProblems, type Shapes } from '../../../../src/workbench/rules/fit';
import type { Schemas } from '../../api/client';
import { type QuestionDraft, questionOf } from '../../question/question-draft';
import { shapeOf } from '../../resources/answers';
import { type Resource, useResources } from '../../resources/resources';
import type { Stop } from '../../ui/stops';
import type { Decision } from './decision';

export type Binding = Resource<'bindings'>;

export function useBindingsOf({ status: { usedBy } }: Decision): Binding[] {
  const names: string[] = usedBy.filter(({ kind }) => kind === 'Binding').map(({ name }) => name);
  const { data = [] } = useResources('bindings', { enabled: names.length > 0 });
  return data.filter(({ metadata }) => names.includes(metadata.name));
}

export function useBindingsStoppedBy(decision: Decision, edited: QuestionDraft): Stop[] {
  const bindings: Binding[] = useBindingsOf(decision);
  const shape: QuestionShape | undefined = bindings.length > 0 ? shapeOfDraft(edited) : undefined;
  return shape === undefined ? [] : bindingsStoppedBy(shape, decision, bindings);
}

/** The bindings whose rules fit the saved question but not one of this shape, by the server's own check. */
export function bindingsStoppedBy(shape: QuestionShape, decision: Decision, bindings: readonly Binding[]): Stop[] {
  function stopsFitting(chain: Chain): boolean {
    const asking: string[] = [...stepsOf(chain)].flatMap(([id, step]) =>
      step.decision === decision.metadata.name ? [id] : [],
    );
    const all = (each: QuestionShape): Shapes => new Map(asking.map((id) => [id, each]));
    const saved: Shapes = all(shapeOf(decision.spec.question));
    return reviewProblems(chain, saved, all(shape)).length > reviewProblems(chain, saved, saved).length;
  }
  return bindings
    .filter(({ spec, status }) => status.state !== 'needs_review' && stopsFitting(spec as unknown as Chain))
    .map(({ metadata: { name } }) => ({ kind: 'Binding', name }));
}

/** Undefined while the question is unfinished, and so cannot be saved. */
function shapeOfDraft(draft: QuestionDraft): QuestionShape | undefined {
  try {
    return shapeOf(questionOf(draft, []).value as Schemas['QuestionDto']);
  } catch {
    return undefined;
  }
}
