import { useOutletContext } from 'react-router';
import type { Schemas } from '../../../api/client';

export interface OpenExperiment {
  readonly experiment: Schemas['ExperimentDto'];
  /** As the experiment's version asked it. */
  readonly question: Schemas['QuestionDto'];
  /** The question whose answers are its dataset's labels. */
  readonly labels: Schemas['QuestionDto'];
  readonly path: { readonly namespace: string; readonly id: number };
  /** Starts the query keys of its results, and changes when a run ends. */
  readonly key: readonly unknown[];
  /** Results are worked out from every row, so they are read less often than progress. */
  readonly refetchInterval: number | undefined;
}

export function useOpenExperiment(): OpenExperiment {
  return useOutletContext<OpenExperiment>();
}
