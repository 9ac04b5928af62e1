import { type Command, Option } from 'commander';
import { collect, command, inTeam } from './declare.js';
import type { EvalOptions } from './eval.js';
import type { ThresholdOptions } from './threshold.js';
import type { TuneOptions } from './tune.js';

export function addLabCommands(program: Command): void {
  const evaluate: Command = command(
    program,
    'eval [file]',
    'measure a decision on labelled texts: CSV, TSV, XLSX, JSON or JSONL',
  )
    .option('-d, --decision <name>', 'the decision; required with a file')
    .option('-n, --namespace <team>', "the decision's team", 'default')
    .option('-m, --model <name>', "a model to run it on (default: the decision's own); repeat it to compare", collect)
    .option('--decision-version <number>', 'an earlier version of the decision')
    .option(
      '--min-accuracy <share>',
      'exit with 1 if a model gets fewer rows right than this, from 0 to 1; asks afresh',
    )
    .option('--dataset <name>', 'keep the rows and results under this name; with no file, run on that dataset')
    .option('--estimate', 'only say what it would cost')
    .option('--fresh', 'ask again where an answer is stored')
    .addOption(
      new Option('--unlabelled', 'ask about rows with no label too, to see where models disagree').conflicts(
        'minAccuracy',
      ),
    )
    .action(async (file: string | undefined, options: EvalOptions) =>
      (await import('./eval.js')).evaluate(file, options),
    );

  const tune: Command = command(
    program,
    'tune <file>',
    'fit a threshold to recorded probabilities and labels, with no server',
  )
    .option('--probability-column <name>', 'the probability of yes, or of the chosen option', 'probability')
    .option('--precision <share>', 'the least share of matches that must be right (default: 0.95)')
    .option('--recall <share>', 'or the least share of yes rows that must match')
    .option('--confidence <share>', 'how sure the promise must be (default: 0.95)')
    .option('--answer-column <name>', 'the chosen option of a choice; tunes when to trust it')
    .action(async (file: string, options: TuneOptions) => (await import('./tune.js')).tuneFile(file, options));

  for (const each of [evaluate, tune]) addFileOptions(each);

  inTeam(command(program, 'threshold <experiment>', "check a threshold on an experiment's labelled rows, or fit one"))
    .addOption(new Option('--check <threshold>', 'the threshold that you use').conflicts(['precision', 'recall']))
    .option('--precision <share>', 'or fit one: the least share of matches that must be right')
    .option('--recall <share>', 'or the least share of wanted rows that must match')
    .option('--answer <answer>', 'what the condition should match (default: yes); repeat it', collect)
    .action(async (experiment: string, options: ThresholdOptions) =>
      (await import('./threshold.js')).threshold(experiment, options),
    );
}

function addFileOptions(reader: Command): void {
  reader
    .option('--text-column <name>', 'the column of texts, or a dotted path in JSON (default: text)')
    .option('--label-column <name>', 'the column of labels', 'label')
    .option('--yes-label <label>', 'the label that means yes; every other then means no')
    .option('--map-label <label=answer>', 'what a label in the file means, such as spam=yes; repeat it', collect)
    .option('--header', 'the first row names the columns (default: judged by how it looks)')
    .option('--no-header', 'it does not, and they are named "column 1", "column 2" and so on')
    .option('--encoding <name>', "the file's encoding, such as windows-1252 (default: UTF-8)");
}
