import { Module } from '@nestjs/common';
import { Settings } from '../platform/settings/settings.js';
import { loadOperatorResolver, OPERATOR_RESOLVER } from './credential-resolver.js';
import { CredentialsService } from './credentials.service.js';
import { KeySources } from './key-sources.js';
import { SecretBox } from './secret-box.js';
import { SecretKeeper } from './stored-secrets.js';

@Module({
  providers: [
    { provide: OPERATOR_RESOLVER, inject: [Settings], useFactory: loadOperatorResolver },
    KeySources,
    SecretBox,
    SecretKeeper,
    CredentialsService,
  ],
  exports: [SecretBox, SecretKeeper, CredentialsService],
})
export class CredentialsModule {}
