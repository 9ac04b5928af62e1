import { type DynamicModule, Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { Database, type EntityClass } from './database/database.js';
import { Extensions } from './extensions.js';
import { HealthController } from './health/health.controller.js';
import { RoutePreparation } from './http/route-preparation.js';
import { Metrics } from './metrics/metrics.js';
import { AddressPolicy } from './outbound/address-policy.js';
import { OutboundClient } from './outbound/outbound-client.js';
import { JobQueue } from './queue/job-queue.js';
import { SharedRedis } from './redis/shared-redis.js';
import { WindowCounts } from './redis/window-counts.js';
import { SecretBox } from './secrets/secret-box.js';
import { SecretKeys } from './secrets/secret-keys.js';
import { SecretKeeper } from './secrets/stored-secrets.js';
import { type Environment, Settings } from './settings/settings.js';
import { SettingsModule } from './settings/settings.module.js';
import { Tracing } from './tracing/tracing.js';

/** The variables that the server was started with, which a public model's key may name. */
export const ENVIRONMENT: unique symbol = Symbol('ENVIRONMENT');

@Module({})
export class PlatformModule {
  static forRoot(environment: Environment, entities: readonly EntityClass[]): DynamicModule {
    return {
      module: PlatformModule,
      global: true,
      imports: [SettingsModule.forFeature(environment), DiscoveryModule],
      controllers: [HealthController],
      providers: [
        { provide: ENVIRONMENT, useValue: environment },
        {
          provide: Database,
          inject: [Settings],
          useFactory: (settings: Settings) => Database.open(settings, entities),
        },
        SharedRedis,
        Extensions,
        SecretKeys,
        SecretBox,
        SecretKeeper,
        AddressPolicy,
        OutboundClient,
        JobQueue,
        RoutePreparation,
        Metrics,
        Tracing,
        WindowCounts,
      ],
      exports: [
        ENVIRONMENT,
        SettingsModule,
        Extensions,
        SecretKeys,
        SecretBox,
        SecretKeeper,
        Database,
        SharedRedis,
        AddressPolicy,
        OutboundClient,
        JobQueue,
        Metrics,
        Tracing,
        WindowCounts,
      ],
    };
  }
}
