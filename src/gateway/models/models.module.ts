import { Module } from '@nestjs/common';
import { AuthModule } from '../../identity/auth/auth.module.js';
import { TeamsModule } from '../../identity/teams/teams.module.js';
import { CatalogModule } from '../catalog/catalog.module.js';
import { CredentialsModule } from '../credentials/credentials.module.js';
import { DecisionsModule } from '../decisions/decisions.module.js';
import { ConnectionTestController } from './connection-test/connection-test.controller.js';
import { ConnectionTestService } from './connection-test/connection-test.service.js';
import { EndpointController } from './endpoint.controller.js';
import { ModelListingController } from './listing/model-listing.controller.js';
import { ModelListingService } from './listing/model-listing.service.js';
import { ModelApplier } from './model-applier.js';
import { ModelValidator } from './model-validator.js';
import { ModelsController } from './models.controller.js';
import { ModelsService } from './models.service.js';
import { EmbeddedPublication } from './public/embedded-publication.js';
import { PublicModelsController } from './public/public-models.controller.js';
import { PublicModelsService } from './public/public-models.service.js';

@Module({
  imports: [TeamsModule, AuthModule, CredentialsModule, CatalogModule, DecisionsModule],
  controllers: [
    ModelsController,
    PublicModelsController,
    ModelListingController,
    ConnectionTestController,
    EndpointController,
  ],
  providers: [
    ModelValidator,
    ModelsService,
    ModelApplier,
    PublicModelsService,
    EmbeddedPublication,
    ModelListingService,
    ConnectionTestService,
  ],
})
export class ModelsModule {}
