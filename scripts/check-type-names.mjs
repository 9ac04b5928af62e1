// Fails when two files of src/ declare a type, class or enum of one name, so that each name means one thing.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const DECLARATION = /^(?:export )?(?:abstract )?(?:class|enum|interface|type) (\w+)/gm;
const source = process.argv[2] ?? join(import.meta.dirname, '../src');

const filesByName = new Map();
for (const file of readdirSync(source, { recursive: true }).filter((name) => name.endsWith('.ts'))) {
  for (const [, name] of readFileSync(join(source, file), 'utf8').matchAll(DECLARATION)) {
    filesByName.set(name, [...(filesByName.get(name) ?? []), file]);
  }
}

for (const [name, files] of filesByName) {
  if (files.length === 1) continue;
  console.error(`${name} is declared in ${files.toSorted().join(' and ')}`);
  process.exitCode = 1;
}
