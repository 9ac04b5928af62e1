import { type DynamicModule, Module } from '@nestjs/common';
import { type ConfigFactoryKeyHost, ConfigModule, registerAs } from '@nestjs/config';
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
import { type Environment, loadSettings, Settings } from './settings/settings.js';

/** The variables that the server was started with, which a public model's key may name. */
export const ENVIRONMENT: unique symbol = Symbol('ENVIRONMENT');

@Module({})
export class PlatformModule {
  static forRoot(environment: Environment, entities: readonly EntityClass[]): DynamicModule {
    const config: (() => Settings) & ConfigFactoryKeyHost<Settings> = registerAs('verdict', () =>
      loadSettings(environment),
    );
    return {
      module: PlatformModule,
      global: true,
      imports: [ConfigModule.forFeature(config), DiscoveryModule],
      controllers: [HealthController],
      providers: [
        { provide: ENVIRONMENT, useValue: environment },
        { provide: Settings, useExisting: config.KEY },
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
        WindowCounts,
      ],
      exports: [
        ENVIRONMENT,
        Settings,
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
        WindowCounts,
      ],
    };
  }
}
