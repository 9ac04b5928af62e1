// Fails when a module of src/ imports from one listed after it, or when `rules` stops being pure.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import ts from 'typescript';

/** Lowest first. Modules in one row may not import each other. `.` stands for the files directly in src/. */
const LAYERS = [
  ['platform'],
  ['teams'],
  ['auth'],
  ['accounts', 'credentials'],
  ['catalog'],
  ['billing'],
  ['decisions'],
  ['models'],
  ['resources', 'rules'],
  ['saved-decisions'],
  ['evaluations'],
  ['agents'],
  ['routing'],
  ['lab'],
  ['provider-apis'],
  ['connectors', 'chat', 'mcp', 'executor', 'monitoring'],
  ['daemon'],
  ['.'],
  ['server'],
  ['cli'],
];

const source = resolve(process.argv[2] ?? 'src');
const moduleOf = (path) => (dirname(path) === source ? '.' : relative(source, path).split(sep)[0]);
const layerOf = (name) => LAYERS.findIndex((row) => row.includes(name));

function problemWith(file, specifier) {
  const from = moduleOf(file);
  if (!specifier.startsWith('.')) return from === 'rules' ? `rules must stay pure, but imports ${specifier}` : null;
  const to = moduleOf(resolve(dirname(file), specifier));
  return to === from || layerOf(to) < layerOf(from) ? null : `${from} may not import from ${to}`;
}

function problemsIn(file) {
  if (layerOf(moduleOf(file)) < 0) return [`${moduleOf(file)} has no layer`];
  const { importedFiles } = ts.preProcessFile(readFileSync(file, 'utf8'));
  return importedFiles.flatMap(({ fileName }) => problemWith(file, fileName) ?? []);
}

const problems = readdirSync(source, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.ts'))
  .flatMap((path) => problemsIn(join(source, path)).map((problem) => `${path}: ${problem}`));

for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
