import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launch, ROOT, scratchFolder } from '../support/processes.js';

it('fails the layer rule on an import from a later module, an impure rule and a module with no layer', async () => {
  const source = scratchFolder();
  const files = {
    'gateway/catalog': "import type { A } from '../decisions/a.js';",
    'gateway/decisions': "export * from '../catalog/a.js';",
    'workbench/rules': "import 'node:fs';",
    stray: '',
  };
  for (const [module, text] of Object.entries(files)) {
    mkdirSync(join(source, module), { recursive: true });
    writeFileSync(join(source, module, 'a.ts'), text);
  }
  const { code, stderr } = await launch(process.execPath, [join(ROOT, 'scripts/check-layers.mjs'), source]).ended;
  expect([code, ...stderr.trim().split('\n').toSorted()]).toEqual([
    1,
    'gateway/catalog/a.ts: gateway/catalog may not import from gateway/decisions',
    'stray/a.ts: stray has no layer',
    'workbench/rules/a.ts: workbench/rules must stay pure, but imports node:fs',
  ]);
});

it('fails the rule on type names where two files declare one', async () => {
  const source = scratchFolder();
  writeFileSync(join(source, 'a.ts'), "import type { Job } from './b.js';\nexport interface Plan {}\n");
  writeFileSync(join(source, 'b.ts'), 'export class Job {}\ntype Plan = string;\n');
  const { code, stderr } = await launch(process.execPath, [join(ROOT, 'scripts/check-type-names.mjs'), source]).ended;
  expect([code, stderr]).toEqual([1, 'Plan is declared in a.ts and b.ts\n']);
});
