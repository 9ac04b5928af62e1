import { OPERATOR_RESOLVER } from '../../../src/gateway/credentials/credential-resolver.js';
import { CredentialsModule } from '../../../src/gateway/credentials/credentials.module.js';
import { CredentialsService } from '../../../src/gateway/credentials/credentials.service.js';
import { ENVIRONMENT } from '../../../src/platform/platform.module.js';
import { SecretBox } from '../../../src/platform/secrets/secret-box.js';
import { moduleWith, USER } from './testing-module.js';

async function authorizationFor({ key, isPublic = true, resolver = null }) {
  const module = await moduleWith(CredentialsModule, [
    [OPERATOR_RESOLVER, resolver],
    [ENVIRONMENT, { ACME_API_KEY: 'from the server', DATABASE_URL: 'a secret' }],
    [SecretBox, { open: (sealed) => sealed.replace('sealed ', '') }],
  ]);
  const credential = {
    isPublic,
    endpoint: 'https://provider.invalid',
    key: `sealed ${key}`,
    headers: [],
    modelConfig: new Map(),
  };
  return module
    .get(CredentialsService)
    .headersFor(credential, USER, new AbortController().signal)
    .then(
      ({ authorization }) => authorization,
      ({ code }) => code,
    );
}

const vault = async (_template, user) => `key of ${user.name}`;

it.each([
  ['a stored key, opened', { key: 'sk-1' }, 'Bearer sk-1'],
  ["a public model's variable", { key: '${ACME_API_KEY}' }, 'Bearer from the server'],
  ['no variable that is not allowed', { key: '${DATABASE_URL}' }, 'credential_unavailable'],
  ["no variable for a user's model", { key: '${ACME_API_KEY}', isPublic: false }, 'credential_unavailable'],
  ["the resolver's key for the caller", { key: '${vault}', resolver: vault }, 'Bearer key of reader'],
  ["no resolver's key to a user's address", { key: 'sk-1', isPublic: false, resolver: vault }, 'Bearer sk-1'],
  ['the stored key if the resolver declines', { key: 'sk-1', resolver: async () => null }, 'Bearer sk-1'],
  [
    'nothing if the resolver fails',
    { key: 'sk-1', resolver: () => Promise.reject(new Error()) },
    'credential_unavailable',
  ],
])('gives %s', async (_name, scene, expected) => {
  expect(await authorizationFor(scene)).toBe(expected);
});
