import { Module } from '@nestjs/common';
import { BillingModule } from '../billing/billing.module.js';
import { CatalogModule } from '../catalog/catalog.module.js';
import { CredentialsModule } from '../credentials/credentials.module.js';
import { DecisionsModule } from '../decisions/decisions.module.js';
import { ChatAccounting } from './chat-accounting.js';
import { ChatController } from './chat.controller.js';
import { ChatService } from './chat.service.js';

@Module({
  imports: [CredentialsModule, CatalogModule, BillingModule, DecisionsModule],
  controllers: [ChatController],
  providers: [ChatAccounting, ChatService],
})
export class ChatModule {}
