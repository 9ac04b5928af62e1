import { Module } from '@nestjs/common';
import { ResourcesModule } from '../../resources/resources.module.js';
import { AgentsModule } from '../agents/agents.module.js';
import { EvaluationsModule } from '../evaluations/evaluations.module.js';
import { LibraryModule } from '../library/library.module.js';
import { DecisionTools } from './decision-tools.js';
import { McpController } from './mcp.controller.js';

@Module({
  imports: [ResourcesModule, LibraryModule, EvaluationsModule, AgentsModule],
  controllers: [McpController],
  providers: [DecisionTools],
})
export class McpModule {}
