import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launch, ROOT, scratchFolder } from '../support/processes.js';

it('fails the layer rule on an import from a later module, an impure rule and a module with no layer', async () => {
  const source = scratchFolder();
  const files = {
    catalog: "import type { A } from '../decisions/a.js';",
    decisions: "export * from '../catalog/a.js';",
    rules: "import 'node:fs';",
    stray: '',
  };
  for (const [module, text] of Object.entries(files)) {
    mkdirSync(join(source, module));
    writeFileSync(join(source, module, 'a.ts'), text);
  }
  const { code, stderr } = await launch(process.execPath, [join(ROOT, 'scripts/check-layers.mjs'), source]).ended;
  expect([code, ...stderr.trim().split('\n').toSorted()]).toEqual([
    1,
    'catalog/a.ts: catalog may not import from decisions',
    'rules/a.ts: rules must stay pure, but imports node:fs',
    'stray/a.ts: stray has no layer',
  ]);
});
