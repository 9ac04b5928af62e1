// Fails when a module of src/ imports from one listed after it, or when a pure folder imports a package.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import ts from 'typescript';

/** Lowest first. Modules in one row may not import each other. A folder that is not split up is one module. */
const LAYERS = [
  ['platform'],
  ['identity/teams'],
  ['identity/auth'],
  ['identity/accounts'],
  ['resources'],
  ['gateway/credentials'],
  ['gateway/apps'],
  ['gateway/catalog'],
  ['gateway/billing'],
  ['gateway/decisions'],
  ['gateway/models'],
  ['gateway/provider-apis'],
  ['gateway/chat'],
  ['gateway'],
  ['workbench/rules', 'workbench/provider-keys'],
  ['workbench/library'],
  ['workbench/evaluations'],
  ['workbench/apps', 'workbench/agents', 'workbench/connectors'],
  ['workbench/bindings', 'workbench/mcp'],
  ['traffic'],
  ['lab'],
  ['alerts'],
  ['server'],
  ['clients/executor'],
  ['clients/daemon'],
  ['clients/cli'],
];

/** The console and the simulator run these too. */
const PURE = ['workbench/rules', 'workbench/bindings/uses'];

const source = resolve(process.argv[2] ?? 'src');
const layerOf = (name) => LAYERS.findIndex((row) => row.includes(name));

function moduleOf(path) {
  const [folder, inner] = relative(source, path).split(sep);
  return LAYERS.flat().includes(`${folder}/${inner}`) ? `${folder}/${inner}` : folder;
}

function problemWith(file, specifier) {
  const from = moduleOf(file);
  if (!specifier.startsWith('.')) {
    const pure = PURE.find((folder) => file.startsWith(join(source, folder) + sep));
    return pure ? `${pure} must stay pure, but imports ${specifier}` : null;
  }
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
