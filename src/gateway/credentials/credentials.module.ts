import { Module } from '@nestjs/common';
import { Settings } from '../../platform/settings/settings.js';
import { loadOperatorResolver, OPERATOR_RESOLVER } from './credential-resolver.js';
import { CredentialsService } from './credentials.service.js';
import { KeySources } from './key-sources.js';

@Module({
  providers: [
    { provide: OPERATOR_RESOLVER, inject: [Settings], useFactory: loadOperatorResolver },
    KeySources,
    CredentialsService,
  ],
  exports: [CredentialsService],
})
export class CredentialsModule {}
