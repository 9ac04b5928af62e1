import { wordsHook, type WordsWith } from '../language/words';

const en = {
  answerType: 'Answer type',
  instructions: 'Instructions',
  questionJson: 'Question as JSON',
  criteria: { noul: 'What yes and no mean', choice: 'Options', score: 'Levels, lowest first' },
  option: (place: number): string => `Option ${place}`,
  level: (level: number): string => `Level ${level}`,
  descriptionOf: (answer: string): string => `Description of ${answer}`,
  examplesOf: (answer: string): string => `Examples of ${answer}`,
  examples: (count: number): string => (count === 1 ? '1 example' : `${count} examples`),
  examplesHint: 'Example texts, one a line. The embedded model learns from them.',
  addOption: 'Add an option',
  addLevel: 'Add a level',
  needsJson: 'This question has structure that the form cannot hold, so it stays as JSON.',
};

const zh: typeof en = {
  answerType: '答案类型',
  instructions: '指令',
  questionJson: '问题的 JSON',
  criteria: { noul: '“是”与“否”的含义', choice: '选项', score: '等级（从低到高）' },
  option: (place) => `选项 ${place}`,
  level: (level) => `等级 ${level}`,
  descriptionOf: (answer) => `${answer}的描述`,
  examplesOf: (answer) => `${answer}的示例`,
  examples: (count) => `${count} 个示例`,
  examplesHint: '示例文本，每行一条。内置模型从中学习。',
  addOption: '添加选项',
  addLevel: '添加等级',
  needsJson: '这个问题含有表单无法表示的结构，只能以 JSON 编辑。',
};

export type Words = WordsWith<typeof en>;
export const useWords: () => Words = wordsHook({ en, zh });
