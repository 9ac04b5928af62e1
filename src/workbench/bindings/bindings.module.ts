import { Module } from '@nestjs/common';
import { resourceController } from '../../resources/resource.controller.js';
import { ResourcesModule } from '../../resources/resources.module.js';
import { AgentsModule } from '../agents/agents.module.js';
import { LibraryModule } from '../library/library.module.js';
import { BindingLoader } from './binding-loader.js';
import { BindingPlaces } from './binding-places.js';
import { BindingStatuses } from './binding-statuses.js';
import { BINDING_SCHEMAS } from './binding.dto.js';
import { BindingKind } from './binding.kind.js';
import { SimulationController } from './simulation/simulation.controller.js';

@Module({
  imports: [ResourcesModule, LibraryModule, AgentsModule],
  controllers: [
    resourceController({ kind: BindingKind, plural: 'bindings', tag: 'Routing', schemas: BINDING_SCHEMAS }),
    SimulationController,
  ],
  providers: [BindingKind, BindingPlaces, BindingLoader, BindingStatuses],
  exports: [BindingKind, BindingPlaces, BindingLoader, BindingStatuses],
})
export class BindingsModule {}
