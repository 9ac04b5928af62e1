import { eventually } from '../support/traffic.js';
import { launchCli, runCli, scratchFile } from '../support/processes.js';
import { useVerdict } from '../support/verdict.js';
import { answerByText, csv, lab, labelled, times } from './fixtures.js';

describe('verdict tune', () => {
  const tune = (content, ...flags) => runCli(['tune', scratchFile('recorded.csv', content), ...flags]);

  it('fits a threshold from a spreadsheet of another country, with no server', async () => {
    const rows = [
      ...times(150, () => '0,9;JA'),
      ...times(50, () => '0,6;nein'),
      ...times(200, () => '0,1;nein'),
      ';ja',
    ];
    const { code, stdout } = await tune(
      `Export\n\nP;Spam\n${rows.join('\r\n')}`,
      '--probability-column',
      'p',
      '--label-column',
      'spam',
      '--json',
    );
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      rows: 401,
      unavailable: 1,
      accuracy: 0.875,
      brier: expect.closeTo(0.05375, 9),
      threshold: 0.9,
    });
  });

  it('says how many more labels it needs', async () => {
    const file = csv(['probability', 'label'], [0.9, 'Spam'], [0.2, 'ham']);
    const { code, stdout } = await tune(file, '--yes-label', 'spam', '--recall', '99%');
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /Accuracy +100.0%[^]*Threshold: none. 2 labelled rows are too few .* 99% recall .* Label about 596 more/,
    );
  });

  it('counts a repeated text once, and passes over totals and failed formulas', async () => {
    const rows = times(60, (index) => [`Row ${index}`, 0.9, 'junk']);
    const file = csv(['text', 'probability', 'label'], ...rows, ...rows, ['x', '#DIV/0!', 'fine'], ['Total', 108, '']);
    const { stdout } = await tune(file, '--map-label', 'junk=yes', '--map-label', 'fine=no', '--json');
    expect(JSON.parse(stdout)).toMatchObject({
      rows: 122,
      unavailable: 1,
      unlabelled: 1,
      status: 'too_few_labels',
      leftOut: { repeats: 60 },
    });
  });

  it('maps the class numbers of a choice, in nested JSON', async () => {
    const lines = [
      [0, 'cat'],
      [1, 'dog'],
      [1, 'cat'],
      [0, 'cat'],
    ].map(([truth, name]) => JSON.stringify({ truth: { id: truth }, model: { name, p: 0.8 } }));
    const columns = ['--label-column', 'truth.id', '--answer-column', 'model.name', '--probability-column', 'model.p'];
    const { stdout } = await tune(
      lines.join('\n'),
      ...columns,
      '--map-label',
      '0=cat',
      '--map-label',
      '1=dog',
      '--json',
    );
    expect(JSON.parse(stdout)).toMatchObject({ accuracy: 0.75, confusion: { answers: ['cat', 'dog'] } });
  });

  it('names the row of an unknown label', async () => {
    expect(await tune(csv(['probability', 'label'], [0.9, 'spam']))).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/Row 2: the label 'spam' is unknown.* give --yes-label/),
    });
  });
});

describe('verdict eval', () => {
  const verdict = useVerdict();
  beforeEach(() => verdict.provider.handle(answerByText));

  const ROWS = [
    ['0.9 a', 'yes'],
    ['0.8 b', 'no'],
    ['0.1 c', 'no'],
    ['0.7 d', 'yes'],
    ['down', 'no'],
  ];
  const argsOf = ({ namespace }, rows) => [
    'eval',
    scratchFile('rows.csv', labelled(rows)),
    '--decision',
    'risk',
    '--namespace',
    namespace,
  ];
  const datasetsOf = async ({ get, base }) =>
    (await get(`${base}/datasets`)).items.map(({ metadata }) => metadata.name);

  it('prints the report, and counts an unanswered row against the bar', async () => {
    const team = await lab(verdict);
    const evaluate = (...flags) => runCli([...argsOf(team, ROWS), ...flags], { as: team.owner });
    const below = await evaluate('--min-accuracy', '0.61');
    expect(below.code).toBe(1);
    expect(below.stderr).toMatch(
      /5 calls for 5 rows, estimated cost unknown[^]*5\/5 rows[^]*below the bar of 61.0%: its accuracy is 60.0%, counting 1 unanswered as wrong/,
    );
    expect(below.stdout).toMatch(
      /Rows +5: 4 answered, 1 unavailable \(provider 1\)\nAccuracy +75.0%[^]*3 +false +true +80.0% +0.8 b/,
    );

    const other = await verdict.addModel(team.owner, { namespace: team.namespace });
    const met = await evaluate(
      '--min-accuracy',
      '0.6',
      '--json',
      '-m',
      team.model.name,
      '-m',
      other.name,
      '--dataset',
      'kept',
    );
    expect(met.code).toBe(0);
    expect(JSON.parse(met.stdout)).toMatchObject({
      rows: 5,
      accuracy: 0.75,
      passed: true,
      reports: [{ experiment: { progress: { reused: 0 } } }, { experiment: { model: other.name } }],
      comparisons: [{ rows: 4, better: null }],
    });
    expect(await datasetsOf(team)).toEqual(['kept', 'labels']);
  });

  it('reuses stored answers for a report, and asks afresh for a gate', async () => {
    const team = await lab(verdict);
    const evaluate = (...flags) =>
      runCli(
        [
          ...argsOf(team, [
            ['0.9 a', 'spam'],
            ['0.1 b', 'ham'],
            ['c', ''],
          ]),
          '--yes-label',
          'spam',
          ...flags,
        ],
        { as: team.owner },
      );
    expect(await evaluate('--min-accuracy', '0.9')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('no label, which are left out: 1'),
    });

    verdict.provider.handle((call, response) => answerByText(call, response, { read: () => 0.9 }));
    expect((await evaluate()).stdout).toMatch(/Accuracy +100.0%[^]*2 answers reused/);
    expect((await evaluate('--min-accuracy', '0.9')).code).toBe(1);
  });

  it('says why every row failed, and that there is nothing to compare', async () => {
    const team = await lab(verdict);
    const other = await verdict.addModel(team.owner, { namespace: team.namespace });
    const args = [...argsOf(team, [['down', 'no']]), '-m', team.model.name, '-m', other.name];
    expect(await runCli(args, { as: team.owner })).toMatchObject({
      code: 5,
      stdout: expect.stringContaining('There is nothing to compare'),
      stderr: expect.stringContaining('Every row failed: Decision upstream is unavailable'),
    });
  });

  it('tells a bad file from a bad score, and leaves nothing behind', async () => {
    const team = await lab(verdict);
    const { code, stderr } = await runCli([...argsOf(team, [['a', 'perhaps']]), '--dataset', 'kept'], {
      as: team.owner,
    });
    expect([code, stderr]).toEqual([2, expect.stringContaining("Row 2: the label 'perhaps' is unknown")]);
    expect(await datasetsOf(team)).toEqual(['labels']);
  });

  it('cancels its run when it is interrupted', async () => {
    const team = await lab(verdict);
    let release;
    const held = new Promise((resolve) => (release = resolve));
    verdict.provider.handle(async (call, response) => (await held, answerByText(call, response)));
    const command = launchCli(argsOf(team, ROWS), {
      env: { VERDICT_URL: verdict.url, VERDICT_TOKEN: team.owner.token },
    });
    await eventually(() => expect(verdict.provider.calls).toHaveLength(4));
    expect(await command.stop('SIGINT')).toMatchObject({ code: 1, stderr: expect.stringContaining('was cancelled') });
    release();
    expect(await datasetsOf(team)).toEqual(['labels']);
  });
});
