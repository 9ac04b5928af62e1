import { Module } from '@nestjs/common';
import { resourceController } from '../../resources/resource.controller.js';
import { ResourcesModule } from '../../resources/resources.module.js';
import { AgentsModule } from '../agents/agents.module.js';
import { LibraryModule } from '../library/library.module.js';
import { BindingPlaces } from './binding-places.js';
import { BindingReadiness } from './binding-readiness.js';
import { BINDING_SCHEMAS } from './binding.dto.js';
import { BindingKind } from './binding.kind.js';

@Module({
  imports: [ResourcesModule, LibraryModule, AgentsModule],
  controllers: [
    resourceController({ kind: BindingKind, plural: 'bindings', tag: 'Routing', schemas: BINDING_SCHEMAS }),
  ],
  providers: [BindingKind, BindingPlaces, BindingReadiness],
  exports: [BindingKind, BindingPlaces, BindingReadiness],
})
export class BindingsModule {}
