import { useOutletContext } from 'react-router';
import type { Schemas } from '../../../api/client';

export interface OpenDataset {
  readonly name: string;
  readonly rows: number;
  readonly unlabelled: number;
  readonly question: Schemas['QuestionDto'];
  /** The question whose answers are its labels. */
  readonly labels: Schemas['QuestionDto'];
}

export function useOpenDataset(): OpenDataset {
  return useOutletContext<OpenDataset>();
}
