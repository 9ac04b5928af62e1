export { AUTHENTICATOR, type Authenticator, type HostIdentity } from './auth/host-authenticator.js';
export { CatalogModule } from './catalog/catalog.module.js';
export { CREDENTIAL_RESOLVER, type CredentialResolver, type ResolverUser } from './credentials/credential-resolver.js';
export { CredentialsModule } from './credentials/credentials.module.js';
export type { Answer, AnswerNote, ChoiceAnswer, NoulAnswer, Refusal, ScoreAnswer } from './decisions/answer.js';
export { DecisionsModule } from './decisions/decisions.module.js';
export type * from './decisions/wire-types.js';
export { ModelsModule } from './models/models.module.js';
export { VerdictModule, type VerdictOptions } from './verdict.module.js';
