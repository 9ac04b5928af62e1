import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { problemInChinese, PROBLEMS } from '../../web/src/language/problem-words.js';

/** Where a sentence may be put together: at a value, at a clause's end, and after a shared opening. */
const JOINTS = /\{\}|[.,:] |(?<=^The file |^Row \{\}: (?:it|the) )/;

it('translates only sentences that the server or a form still says', () => {
  const source = ['src', 'web/src/features']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => readFileSync(file, 'utf8'))
    .join('\n');
  const gone = Object.keys(PROBLEMS).filter((english) => english.split(JOINTS).some((text) => !source.includes(text)));
  expect(gone).toEqual([]);
});

it.each([
  ['must be 8 to 200 characters long', '长度必须为 8 到 200 个字符'],
  ['must be one of a, $& b', '必须是以下之一：a, $& b'],
  ["must be one of this team's models or a public one", '必须是本团队的模型或公共模型'],
  ['has no entry', 'has no entry'],
])('says %j as %j', (english, chinese) => {
  expect(problemInChinese(english)).toBe(chinese);
});
