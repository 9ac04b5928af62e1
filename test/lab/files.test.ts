import { deflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { strToU8, unzipSync, zipSync } from 'fflate';
import writeWorkbook from 'write-excel-file/node';
import { parseQuestion } from '../../src/gateway/decisions/request-validator.js';
import { datasetRowsIn } from '../../src/lab/files/dataset-rows.js';
import { toCsv } from '../../src/lab/files/delimited.js';
import { LabelReader } from '../../src/lab/files/label-reader.js';
import { Labels } from '../../src/lab/files/labels.js';
import { numberIn } from '../../src/lab/files/numbers.js';
import { readTable } from '../../src/lab/files/read-table.js';
import { FileError } from '../../src/lab/files/table.js';
import { JsonText } from '../../src/platform/json/json-text.js';
import { succeeded } from '../support/client.js';
import { useVerdict } from '../support/verdict.js';
import { lab } from './fixtures.js';

const expected = ['text', 'label'];

async function read(file, { textColumn = 'text', labelColumn, labels = Labels.yesNo(), ...options } = {}) {
  const table = readTable(Buffer.from(await file), { expected: [textColumn, labelColumn ?? 'label'], ...options });
  return datasetRowsIn(table, { textColumn, labelColumn }, new LabelReader(labels, options));
}
const pairs = async (file, options?) => (await read(file, options)).map(({ text, label }) => [text, label]);

const workbook = (...sheets) => writeWorkbook(sheets.map((data, index) => ({ data, sheet: `S${index}` }))).toBuffer();
const plainWorkbook = () =>
  workbook([
    ['text', 'label'],
    ['a', true],
  ]);
async function editedWorkbook(edit) {
  const parts = unzipSync(await plainWorkbook());
  const sheet = 'xl/worksheets/sheet1.xml';
  return zipSync({ ...parts, [sheet]: strToU8(edit(Buffer.from(parts[sheet]).toString())) });
}

/** A workbook with these rows on its sheet, and these other parts. */
async function sheetOf(rows, others = {}) {
  const parts = { ...others, 'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${rows}</sheetData></worksheet>` };
  return zipSync({
    ...unzipSync(await plainWorkbook()),
    ...Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])),
  });
}
async function withChartSheet() {
  const parts = unzipSync(await plainWorkbook());
  const edited = (path, end, added) => ({
    [path]: strToU8(
      Buffer.from(parts[path])
        .toString()
        .replace(end, added + end),
    ),
  });
  const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships/chartsheet';
  return zipSync({
    ...parts,
    ...edited('xl/workbook.xml', '<sheet ', '<sheet name="Chart" sheetId="9" r:id="chart"/>'),
    ...edited(
      'xl/_rels/workbook.xml.rels',
      '</Relationships>',
      `<Relationship Id="chart" Type="${type}" Target="chartsheets/sheet1.xml"/>`,
    ),
    'xl/chartsheets/sheet1.xml': strToU8('<chartsheet><drawing/></chartsheet>'),
  });
}
const inline = (...texts) => `<row>${texts.map((text) => `<c t="inlineStr"><is>${text}</is></c>`).join('')}</row>`;
const textCell = (xml) => sheetOf(inline('<t>text</t>', '<t>label</t>') + inline(xml, '<t>yes</t>'));

const PLAIN = 'text,label\n"Café, s\'il vous plaît",yes\nTea,no\n';

it.each([
  ['CSV', PLAIN, [2, 3]],
  ['Windows line ends and a byte order mark', `\uFEFF${PLAIN.replaceAll('\n', '\r\n')}`, [2, 3]],
  ['accents as macOS stores them', PLAIN.normalize('NFD'), [2, 3]],
  ['a text that is padded with NUL', PLAIN.replace('Tea', 'Tea\0\0'), [2, 3]],
  ['CSV in a Markdown fence', `\`\`\`csv\n${PLAIN}\`\`\`\n`, [3, 4]],
  [
    'JSONL with a comment, a last comma and the NaN of Python',
    '// May\n{"text":"Café, s\'il vous plaît","label":1,"p": NaN,}\n{"p":-Infinity,"text":"Tea","label":0}',
    [2, 3],
  ],
  ['semicolons, and labels with decimal commas', "Label;Text\n1,0;Café, s'il vous plaît\n0,0;Tea", [2, 3]],
  ['tabs', "TEXT\t LABEL \nCafé, s'il vous plaît\tTRUE\nTea\tFalse", [2, 3]],
  [
    'a title, blank rows and a sep line',
    `sep=,\nExport of May, June, July\n\n${PLAIN.replace('Tea', ',\n\nTea')}`,
    [5, 8],
  ],
  ['a repeated header', PLAIN.replace('Tea', 'text,label\nTea'), [2, 4]],
  ['JSON', '[{"text":"Café, s\'il vous plaît","label":true},\n{"Text":"Tea","LABEL":0}]', [1, 2]],
  [
    'JSON in a wrapper',
    '{"tags":["x"],"rows":[{"text":"Café, s\'il vous plaît","label":"Y"},{"text":"Tea","label":"n"}]}',
    [1, 2],
  ],
  ['JSONL', '{"text":"Café, s\'il vous plaît","label":1}\r\n\r\n{"label":false,"text":"Tea","more":{}}\n', [1, 3]],
  [
    'XLSX, on its second sheet',
    workbook([['Notes', 'none']], [['Title'], [], ['Text', 'Label'], ["Café, s'il vous plaît", true], [], ['Tea', 0]]),
    [4, 6],
  ],
])('reads %s', async (_name, file, [first, second]) => {
  expect(await read(file)).toMatchObject([
    { fileRow: first, text: "Café, s'il vous plaît", label: 'true', state: null },
    { fileRow: second, text: 'Tea', label: 'false', state: null },
  ]);
});

it('reads TSV that was written with no quoting', async () => {
  expect((await read('text\tlabel\n"Hi" she said\tyes\nTea\tno')).map(({ text }) => text)).toEqual([
    '"Hi" she said',
    'Tea',
  ]);
});

it.each([
  ['a chart on a sheet of its own', withChartSheet(), 'a'],
  ['cells and rows that have no address', editedWorkbook((xml) => xml.replaceAll(/ r="\w+"/g, '')), 'a'],
  [
    'an empty last row of the sheet',
    editedWorkbook((xml) => xml.replace('</sheetData>', '<row r="1048576"/></sheetData>')),
    'a',
  ],
  ['prefixed elements', editedWorkbook((xml) => xml.replaceAll(/<(\/?)(?=\w)/g, '<$1x:')), 'a'],
  ['CDATA', textCell('<t><![CDATA[1 < 2 &amp;]]></t>'), '1 < 2 &amp;'],
  ['entities and escapes', textCell('<t>&lt;a&gt;_x000D_&#10;_x005F_x0041_</t>'), '<a>\n_x0041_'],
  [
    'runs of styles, and a reading aid',
    textCell('<r><t>東</t></r> <r><t>京</t></r><rPh><t>とうきょう</t></rPh>'),
    '東京',
  ],
  [
    'a formula',
    sheetOf(
      `${inline('<t>text</t>', '<t>label</t>')}<row><c t="str"><f>LOWER("A")</f><v>a</v></c><c><v>1.0</v></c></row>`,
    ),
    'a',
  ],
  [
    'a date',
    workbook([
      ['text', 'label'],
      [{ value: new Date('2026-05-04'), format: 'dd/mm/yyyy' }, true],
    ]),
    '2026-05-04T00:00:00.000Z',
  ],
])('reads a workbook with %s', async (_name, file, text) => {
  expect(await read(file)).toMatchObject([{ fileRow: 2, text, label: 'true' }]);
});

it('keeps the rows of TSV between a text that starts with a quote and one that ends with it', async () => {
  const texts = ['a', '"Quoted at the start', 'b', 'c', 'A screen of 27"'];
  const file = (line) => ['text\tlabel', ...texts.map(line)].join('\n');
  expect(await pairs(file((text) => `${text}\tyes`))).toEqual(texts.map((text) => [text, 'true']));
  expect(await pairs(`label\ttext\n${texts.map((text) => `no\t${text}`).join('\n')}`)).toHaveLength(5);
});

it('reads a quoted text of TSV that holds tabs and lines', async () => {
  expect(await pairs('text\tlabel\n"Error\n\tat a\n\tat b"\tyes')).toEqual([['Error\n\tat a\n\tat b', 'true']]);
});

it.each([
  [
    'no column of labels',
    'text\nHello, you\nb',
    [
      ['Hello, you', ''],
      ['b', ''],
    ],
  ],
  [
    'some blank labels',
    'text,label\na,\nb,yes\nc,#N/A',
    [
      ['a', ''],
      ['b', 'true'],
      ['c', ''],
    ],
  ],
  [
    'a last row of totals',
    'text,label,p\na,yes,1\nTotal,,1',
    [
      ['a', 'true'],
      ['Total', ''],
    ],
  ],
  ['totals that have no text', 'text,label,p\na,yes,1\n,,1', [['a', 'true']]],
  ['an unnamed index, and empty unnamed columns', ',text,label,,\n0,a,yes,,', [['a', 'true']]],
])('reads a file with %s', async (_name, file, rows) => expect(await pairs(file)).toEqual(rows));

it('requires a column of labels that is named', async () => {
  await expect(read('text\na', { labelColumn: 'spam' })).rejects.toThrow("The file has no column 'spam'");
});

it.each([
  ['subscribe to me,yes\nnice song,no', false, 2],
  ['buy,spam\nhello,ham\nwin,spam', false, 3],
  ['No label for this one,\nhello,ham\nwin,spam\nhi,ham', false, 4],
  ['Could you call me back, please?\nThanks\nHello there', false, 3],
  ['Message,At risk\nsubscribe to me,yes\nnice song,no', true, 2],
  ['Body,Kind\na,x\nBody,Kind\nb,x', true, 2],
])('tells whether %j has a header', (file, hasHeader, rows) => {
  expect(readTable(Buffer.from(file), { expected })).toMatchObject({ hasHeader, rows: { length: rows } });
});

it('takes the word of whoever knows whether there is a header', async () => {
  const columns = { textColumn: 'column 1', labelColumn: 'column 2', yesLabel: 'spam' };
  expect(await pairs('buy,spam\nhello,ham', { ...columns, header: false })).toEqual([
    ['buy', 'true'],
    ['hello', 'false'],
  ]);
  expect(readTable(Buffer.from('message,spam\nbuy,spam'), { expected, header: true }).columns).toEqual([
    'message',
    'spam',
  ]);
});

const TEAMS = Labels.options(['repair', 'other']);

it.each([
  [{ labelMap: { ham: 'no', Spam: 'yes' } }, ['HAM', 'spam', 'yes'], ['false', 'true', 'true']],
  [{ yesLabel: 'spam' }, ['ham', 'Spam', ''], ['false', 'true', '']],
  [{ yesLabel: 'spam', labelMap: { unsure: '' } }, ['unsure', 'spam'], ['', 'true']],
  [{ labels: TEAMS, labelMap: { 0: 'repair', 1: 'Other' } }, ['0', '1.0'], ['repair', 'other']],
  [{ labels: TEAMS, labelMap: { repair: 'other', other: 'repair' } }, ['repair', 'other'], ['other', 'repair']],
])('maps labels %#', async (mapping, written, meant) => {
  const rows = await read(['text,label', ...written.map((label) => `a,${label}`)].join('\n'), mapping);
  expect(rows.map(({ label }) => label)).toEqual(meant);
});

it.each([
  [{ labelMap: { spam: 'junk' } }, "The label 'spam' is mapped to 'junk', which must be yes or no"],
  [{ yesLabel: 'sapm' }, "The file has no row with the label 'sapm'"],
  [{ yesLabel: 'spam', labels: TEAMS }, 'A label that means yes is of no use here'],
])('refuses the mapping %#', (mapping, message) =>
  expect(read('text,label\na,spam', mapping)).rejects.toThrow(message),
);

const task = (text, ...choices) => ({
  id: 1,
  data: { text },
  annotations: choices.map((choice) => ({ result: [{ type: 'choices', value: { choices: [choice] } }] })),
});

it.each([
  [
    'input.question',
    'output.answer',
    '{"input":{"question":"a"},"output":{"answer":true}}\n{"input":{"question":"b"},"output":null}',
  ],
  ['data.text', 'annotations.0.result.0.value.choices.0', JSON.stringify([task('a', 'Yes'), task('b')])],
  ['data.text', 'annotations[0].result[0].value.choices', JSON.stringify([task('a', 'Yes'), task('b')])],
  ['a.b', 'c.d', '[{"a.b":"a","c.d":1},{"a.b":"b"}]'],
])('follows the paths %s and %s', async (textColumn, labelColumn, file) => {
  expect(await pairs(file, { textColumn, labelColumn })).toEqual([
    ['a', 'true'],
    ['b', ''],
  ]);
});

it('lists the paths that could be named', async () => {
  await expect(read(JSON.stringify([task('a', 'Yes')]))).rejects.toThrow(
    "'data.text', 'annotations.0.result.0.type', 'annotations.0.result.0.value.choices.0'",
  );
});

it('leaves a JSON string as it is, whatever it looks like', async () => {
  const text = '": NaN,} \\ [1,]\u2028// no comment \\';
  expect(await read(`{"text":${JSON.stringify(text)},"label":1,}`)).toMatchObject([{ text }]);
});

it.each([
  ['windows-1252', Buffer.from('text,label\nIt\x92s \x805,yes', 'latin1'), 'It’s €5'],
  ['utf-16', Buffer.from('\uFEFFtext,label\nIt’s €5,yes', 'utf16le'), 'It’s €5'],
  ['gbk', Buffer.from('text,label\n\xb2\xe8,\xca\xc7', 'latin1'), '茶'],
])('reads %s when it is told to, and never guesses it', async (encoding, bytes, text) => {
  expect(await read(bytes, { encoding })).toMatchObject([{ text, label: 'true' }]);
  await expect(read(bytes)).rejects.toThrow(
    "The file is neither XLSX nor 'UTF-8' text. Save it as one of those, or give",
  );
});

it('refuses an encoding that it does not know', async () => {
  await expect(read(PLAIN, { encoding: 'klingon' })).rejects.toThrow(
    "The file cannot be read in the unknown encoding 'klingon'",
  );
});

it.each([
  ['an unknown label', 'text,label\na,yes\n\nb,maybe', "Row 4: the label 'maybe' is unknown. It must be yes or no"],
  [
    'several unknown labels',
    'text,label\na,ham\nb,spam\nc,ham',
    "Row 2: the label 'ham' is unknown, like 'spam'. It must",
  ],
  [
    'a text that spills into an unnamed column',
    'label,text,,\nno,a,,\nyes,b, c,',
    'Row 3: it has a value in column 3, which has no name',
  ],
  ['TSV whose quotes could be read in two ways', 'text\tlabel\n"a\tyes\nb\n27"\tno', 'Row 2: it is unclear where'],
  ['only labels', 'text,label\n,\n ,,\n,#REF!', 'The file has no row with a text'],
  ['an empty text', 'text,label\n ,yes', 'Row 2: the text is empty'],
  ['a text that is too long', `text,label\n${'a'.repeat(100_001)},yes`, 'Row 2: the text is longer than 100000'],
  ['a missing column', 'body,label\na,yes', "The file has no column 'text'. Its columns are 'body', 'label'"],
  ['two columns of one name', 'text,label,label\na,yes,no', "The file has 2 columns named 'label'"],
  ['a separator that is not quoted', 'label,text\nyes,a, b', 'Row 2: it has more cells than'],
  ['a quote that does not close', 'text,label\na,yes\n"b,no\nc,no', 'Row 3: a quoted value does not end'],
  ['a broken line of JSONL', '{"text":"a","label":1}\n{"text":', 'Row 2: it is not valid JSON'],
  ['a list of other things', '[{"text":"a","label":1}, 7]', 'Row 2: it must be a JSON object'],
  ['deep JSON', `[{"text":${'['.repeat(5000)}${']'.repeat(5000)}}]`, 'is nested more than 64 levels'],
  ['nothing', '', 'The file has no rows'],
  ['only a header', 'text,label\n', 'The file has no rows'],
  ['an old binary workbook', Buffer.from('d0cf11e0a1b11ae10000000000000000', 'hex'), 'The file is neither XLSX nor'],
  ['UTF-16 with no byte order mark', Buffer.from('text,label\nчай,yes', 'utf16le'), 'The file is not CSV'],
  ['a text that is NaN', '{"text": NaN, "label": 1}', 'Row 1: the text is empty'],
  ['an archive that is no workbook', zipSync({ 'a.txt': strToU8('a') }), 'is not an XLSX workbook'],
  ['a workbook that is cut short', plainWorkbook().then((bytes) => bytes.subarray(0, 900)), 'is not an XLSX workbook'],
  ['one row too many', `text,label\n${'a,1\n'.repeat(100_001)}`, 'The file has more than 100000 rows'],
  ['endless blank cells', `text,label\n${','.repeat(10_000_001)}`, 'more than 10000000 cells'],
  [
    'a workbook with one far cell',
    editedWorkbook((xml) =>
      xml.replace('r="2"', 'r="900000"').replace('"A2"', '"A900000"').replace('"B2"', '"XFD900000"'),
    ),
    'more than 1000 columns',
  ],
  ['a workbook of far cells', sheetOf('<row><c r="XFD1"><v>1</v></c></row>'.repeat(700)), 'more than 10000000 cells'],
  ['a workbook that is nested without end', sheetOf('<row>'.repeat(100)), 'is not an XLSX workbook'],
  [
    'a workbook whose rows share one long text',
    sheetOf('<row><c t="s"><v>0</v></c></row>'.repeat(1400), {
      'xl/sharedStrings.xml': `<sst><si><t>${'a'.repeat(100_000)}</t></si></sst>`,
    }),
    'holds more than 134217728 characters',
  ],
])('refuses %s', async (_name, file, message) => {
  await expect(read(file)).rejects.toThrow(message);
});

it.each([
  ['134217728 bytes', 129, 1024],
  ['200 times its size', 16, Infinity],
])(
  'refuses a workbook that unpacks to more than %s, whatever size it declares',
  async (limit, mebibytes, noiseEvery) => {
    const name = 'xl/sharedStrings.xml';
    const header = Buffer.from(zipSync({ [name]: new Uint8Array(100) }).subarray(0, 30 + name.length));
    const content = Buffer.alloc(mebibytes * 1024 * 1024);
    for (let at = 0; at < content.length; at += noiseEvery) content.writeUInt32BE(at, at);
    const packed = deflateRawSync(content, { level: noiseEvery === Infinity ? 6 : 1 });
    header.writeUInt32LE(packed.length, 18);
    const bomb = Buffer.concat([header, packed]);
    await expect(read(bomb)).rejects.toThrow(`The file unpacks to more than ${limit}`);
  },
);

it.each([
  ['0.57', 0.57],
  ['0,57', 0.57],
  [' 57 % ', 0.57],
  ['5.7E-1', 0.57],
  ['.5', 0.5],
  ['０．５', 0.5],
  ['', undefined],
  ['0x1', undefined],
  ['1,2,3', undefined],
])('reads the number %j as %s', (cell, value) => expect(numberIn(cell)).toBe(value));

const CHOICE = { type: 'choice', instructions: 'Which?', criteria: { card_lost: null, US: null, us: null } };
const SCORE = { type: 'score', instructions: 'How soon?', criteria: ['This week', { description: 'Today' }, 'Now'] };

it.each([
  [CHOICE, 'Card Lost', 'card_lost'],
  [CHOICE, 'US', 'US'],
  [CHOICE, 'Us', undefined],
  [CHOICE, 'constructor', undefined],
  [SCORE, '2,0', '2'],
  [SCORE, 'today', '1'],
  [SCORE, '3', undefined],
  [SCORE, '1.5', undefined],
])('finds label %#, %2$s', (question, written, answer) => {
  expect(Labels.of(parseQuestion(JsonText.of(question))).find(written)).toBe(answer);
});

it('exports any text so that it cannot run as a formula, and reads it back', () => {
  expect(toCsv([['=1+1\n2', ' @x', '-', 'a=b', 0.5]])).toBe(`"'=1+1\n2","' @x","'-",a=b,0.5\r\n`);
  const text = fc.string({ unit: fc.constantFrom(...'=+-@\'",;\t\n aé'.split('')), minLength: 1 });
  const roundTrip = fc.property(fc.array(text, { minLength: 1 }), (texts) => {
    const { rows } = readTable(Buffer.from(toCsv([expected, ...texts.map((each) => [each, 'yes'])])), {
      expected,
    });
    expect(rows.map(({ cells }) => cells[0])).toEqual(texts);
  });
  fc.assert(roundTrip, { seed: 1 });
});

it('answers any bytes with rows or a plain refusal', async () => {
  const start = fc.constantFrom('', 'PK\x03\x04', '{"', '[{', 'text,label\n', '\xff\xfe');
  const property = fc.asyncProperty(start, fc.uint8Array({ maxLength: 80 }), async (head, rest) => {
    const result = await read(Buffer.concat([Buffer.from(head, 'latin1'), rest])).catch((error) => error);
    expect(Array.isArray(result) || result instanceof FileError).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

describe('through the server', () => {
  const verdict = useVerdict();
  const lastRow = (xml) => xml.replace('</sheetData>', '<row r="1048576"/></sheetData>');
  const labelStudio = 'textColumn=data.text&labelColumn=annotations.0.result.0.value.choices';

  it.each([
    ['a chart sheet', withChartSheet(), '', ['a true']],
    ['cells with no address', editedWorkbook((xml) => xml.replaceAll(/ r="\w+"/g, '')), '', ['a true']],
    ['an empty last row', editedWorkbook(lastRow), '', ['a true']],
    ['CDATA', textCell('<t><![CDATA[1 < 2]]></t>'), '', ['1 < 2 true']],
    ['stray quotes in TSV', 'text\tlabel\n"a\tyes\nb\tno\n27"\tno', '', ['"a true', 'b false', '27" false']],
    ['a row of totals', 'text,label,p\na,yes,1\nTotal,,1', '', ['a true', 'Total ']],
    ['class numbers', 'text,label\na,2\nb,7', 'labelMap={"2":"yes","7":"no"}', ['a true', 'b false']],
    [
      'nested JSONL',
      '{"input":{"question":"a"},"output":{"answer":0}}',
      'textColumn=input.question&labelColumn=output.answer',
      ['a false'],
    ],
    ["Label Studio's export", JSON.stringify([task('a', 'Yes'), task('b')]), labelStudio, ['a true', 'b ']],
  ])('imports a file with %s', async (_name, file, query, rows) => {
    const { owner, path, get } = await lab(verdict);
    await succeeded(owner.post(`${path}/rows?${query}`, Buffer.from(await file)));
    expect((await get(`${path}/rows`)).items.map(({ text, label }) => `${text} ${label}`)).toEqual(rows);
  });

  it('says that a text spills into an unnamed column', async () => {
    const { owner, path } = await lab(verdict);
    expect(await owner.post(`${path}/rows`, Buffer.from('label,text,,\nyes,b, c,'))).toMatchObject({
      status: 422,
      body: { row: 2, detail: expect.stringContaining('column 3, which has no name') },
    });
  });
});
