// What plain SQL saves in the reads that every request or event makes, against the same reads through TypeORM.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { In } from 'typeorm';
import { ModelEntity } from '../dist/gateway/catalog/model.entity.js';
import { ReachableModels } from '../dist/gateway/catalog/reachable-models.js';
import { AccountStore } from '../dist/identity/auth/account-store.js';
import { ApiKeyEntity } from '../dist/identity/auth/api-key.entity.js';
import { ApiKeysService } from '../dist/identity/auth/api-keys.service.js';
import { PUBLIC_NAMESPACE_ID } from '../dist/identity/teams/namespace.entity.js';
import { RoleStore } from '../dist/identity/teams/role-store.js';
import { TeamAncestorEntity, TeamEntity, TeamMemberEntity } from '../dist/identity/teams/team.entity.js';
import { UserEntity } from '../dist/identity/teams/user.entity.js';
import { Database } from '../dist/platform/database/database.js';
import { ResourceStore } from '../dist/resources/resource-store.js';
import { ResourceEntity } from '../dist/resources/resource.entity.js';
import { createServer } from '../dist/server/create-server.js';

const [ROUNDS, READS] = [7, 1000];
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

const folder = mkdtempSync(join(tmpdir(), 'verdict-bench-'));
const app = await createServer({
  env: {
    VERDICT_DATA_DIR: folder,
    VERDICT_ADMIN_PASSWORD: 'unused',
    VERDICT_LOG_LEVEL: 'silent',
    VERDICT_EMBEDDED_MODEL: 'off',
  },
});
const { read } = app.get(Database);
const [accounts, roles, resources] = [AccountStore, RoleStore, ResourceStore].map((store) => app.get(store));
const models = app.get(ReachableModels);
const admin = await read.findOneBy(UserEntity, { userName: 'admin' });
const { key, stored } = await app.get(ApiKeysService).create(admin, 'bench');
const items = ['Team', 'Agent'].map((kind) => ({ kind, metadata: { name: 'bench', namespace: 'bench' } }));
items.push({ kind: 'Model', metadata: { name: 'bench', namespace: 'bench' }, spec: { modelConfig: {} } });
const headers = { authorization: `Bearer ${key}` };
await app.inject({ method: 'POST', url: '/api/v1/apply', headers, payload: { items } });
const { id: namespaceId } = await read.findOneByOrFail(TeamEntity, { name: 'bench' });

const pairs = {
  'the holder of an API key': [
    () => accounts.byKeyHash(stored.keyHash),
    () =>
      read
        .createQueryBuilder(UserEntity, 'u')
        .innerJoin(ApiKeyEntity, 'k', 'k.userId = u.id')
        .where('k.keyHash = :keyHash', { keyHash: stored.keyHash })
        .getOne(),
  ],
  'a role in a team': [
    () => roles.inTeam(read, admin.id, 'name', 'bench'),
    () =>
      read
        .createQueryBuilder(TeamEntity, 't')
        .innerJoin(TeamAncestorEntity, 'a', 'a.teamId = t.id')
        .innerJoin(TeamMemberEntity, 'm', 'm.teamId = a.ancestorId AND m.userId = :id', { id: admin.id })
        .select(['t.id', 't.name', 'm.role'])
        .where({ name: 'bench' })
        .orderBy('a.distance')
        .limit(1)
        .getRawOne(),
  ],
  'a model by name': [
    async () => (await models.withNameOrProviderId(admin, 'bench'))[0],
    async () => {
      const teams = await read
        .createQueryBuilder(TeamAncestorEntity, 'a')
        .innerJoin(TeamMemberEntity, 'm', 'm.teamId = a.ancestorId AND m.userId = :id', { id: admin.id })
        .getMany();
      const reachable = In([admin.namespaceId, PUBLIC_NAMESPACE_ID, ...teams.map(({ teamId }) => teamId)]);
      const where = [
        { namespaceId: reachable, nameKey: 'bench' },
        { namespaceId: reachable, providerModelId: 'bench' },
      ];
      return (await read.findBy(ModelEntity, where))[0];
    },
  ],
  'a resource by name': [
    () => resources.find({ name: 'Agent' }, namespaceId, 'bench'),
    () => read.findOneBy(ResourceEntity, { kind: 'Agent', namespaceId, name: 'bench' }),
  ],
};

async function microsecondsOf(readOne) {
  const start = process.cpuUsage();
  for (let count = 0; count < READS; count++) if (!(await readOne())) throw new Error('A read found nothing');
  const { user, system } = process.cpuUsage(start);
  return (user + system) / READS;
}

const rows = {};
for (const [name, [plain, typeorm]] of Object.entries(pairs)) {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++)
    rounds.push([await microsecondsOf(plain), await microsecondsOf(typeorm)]);
  const [plainUs, typeormUs] = [0, 1].map((side) => Math.round(median(rounds.map((round) => round[side]))));
  rows[name] = { plainUs, typeormUs, ratio: Number((typeormUs / plainUs).toFixed(1)) };
}
await app.close();
rmSync(folder, { recursive: true });

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, SQLite. Medians of ${ROUNDS} rounds.`);
console.log('Microseconds of CPU for one read:');
console.table(rows);
