export { AUTHENTICATOR, type Authenticator, type HostIdentity } from '../identity/auth/host-authenticator.js';
export { CatalogModule } from '../gateway/catalog/catalog.module.js';
export {
  CREDENTIAL_RESOLVER,
  type CredentialResolver,
  type ResolverUser,
} from '../gateway/credentials/credential-resolver.js';
export { CredentialsModule } from '../gateway/credentials/credentials.module.js';
export type {
  Answer,
  AnswerNote,
  ChoiceAnswer,
  NoulAnswer,
  Refusal,
  ScoreAnswer,
} from '../gateway/decisions/answer.js';
export { DecisionsModule } from '../gateway/decisions/decisions.module.js';
export type {
  WireContent as Content,
  WireQuestion as Question,
  WireRequest as DecisionRequest,
  WireResponse as DecisionResponse,
} from '../gateway/decisions/wire-types.js';
export { ModelsModule } from '../gateway/models/models.module.js';
export { VerdictModule, type VerdictOptions } from './verdict.module.js';
