import { wordsHook, type WordsWith } from '../../language/words';

const en = {
  title: 'Playground',
  models: 'Models',
};

const zh: typeof en = {
  title: '试验场',
  models: '模型',
};

export type Words = WordsWith<typeof en>;
export const useWords: () => Words = wordsHook({ en, zh });
