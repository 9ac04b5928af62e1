import { useWords as useRecordWords } from '../../../records/words';

/** Why a model gave no answer, in the user's language, from the server's code for it. */
export function useCause(): (reason: string | null | undefined) => string | undefined {
  const causes: Partial<Record<string, string>> = useRecordWords().noAnswer;
  return (reason) => causes[reason ?? ''];
}
