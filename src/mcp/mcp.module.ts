import { Module } from '@nestjs/common';
import { AgentsModule } from '../agents/agents.module.js';
import { EvaluationsModule } from '../evaluations/evaluations.module.js';
import { ResourcesModule } from '../resources/resources.module.js';
import { SavedDecisionsModule } from '../saved-decisions/saved-decisions.module.js';
import { DecisionTools } from './decision-tools.js';
import { McpController } from './mcp.controller.js';

@Module({
  imports: [ResourcesModule, SavedDecisionsModule, EvaluationsModule, AgentsModule],
  controllers: [McpController],
  providers: [DecisionTools],
})
export class McpModule {}
