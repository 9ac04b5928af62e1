// Writes openapi.json from the built server. With --check it writes nothing, and fails if the file is out of date.
// Either way it fails on a change that would break a client of a release.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { createServer } from '../dist/server/create-server.js';
import { openApiDocument } from '../dist/server/openapi.js';
import { breakingChanges } from './breaking-changes.mjs';

const FILE = 'openapi.json';
const RELEASES = 'test/releases';

/** By release, the changes since then that were made on purpose. Each has its upgrade step in CHANGELOG.md. */
const ANNOUNCED = {
  '0.1.0': [
    // A delivery may be `dismissed`.
    /^add paths \S+\/(deliveries|release)\S* .* responses .* status enum 3$/,
    // Drift may flag `promise_withdrawn`.
    /^add paths \S+\/drift get responses .* kind enum 3$/,
  ],
};

async function currentDocument() {
  const folder = mkdtempSync(join(tmpdir(), 'verdict-openapi-'));
  const env = { VERDICT_DATA_DIR: folder, VERDICT_ADMIN_PASSWORD: 'unused', VERDICT_LOG_LEVEL: 'silent' };
  const app = await createServer({ env });
  const text = `${JSON.stringify(openApiDocument(app), null, 2)}\n`;
  await app.close();
  rmSync(folder, { recursive: true });
  return text;
}

const text = await currentDocument();
const versions = readdirSync(RELEASES).filter((name) => /^\d/.test(name));
const problems = versions.flatMap((version) => {
  const released = JSON.parse(gunzipSync(readFileSync(join(RELEASES, version, `${FILE}.gz`))).toString());
  const announced = ANNOUNCED[version] ?? [];
  return breakingChanges(released, JSON.parse(text))
    .filter((change) => !announced.some((pattern) => pattern.test(change)))
    .map((change) => `Since ${version}: ${change}`);
});
if (process.argv.includes('--check')) {
  if (readFileSync(FILE, 'utf8') !== text) problems.push(`${FILE} is out of date. Run npm run openapi`);
} else if (problems.length === 0) writeFileSync(FILE, text);

for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
