import { Module } from '@nestjs/common';
import { AuthModule } from '../../identity/auth/auth.module.js';
import { BillingModule } from '../billing/billing.module.js';
import { CredentialsModule } from '../credentials/credentials.module.js';
import { DecisionsModule } from '../decisions/decisions.module.js';
import { ProviderApisModule } from '../provider-apis/provider-apis.module.js';
import { ChatController } from './chat.controller.js';
import { ChatService } from './chat.service.js';

@Module({
  imports: [AuthModule, BillingModule, CredentialsModule, DecisionsModule, ProviderApisModule],
  controllers: [ChatController],
  providers: [ChatService],
})
export class ChatModule {}
