import { type DynamicModule, type INestApplicationContext, Module } from '@nestjs/common';
import { type ConfigFactoryKeyHost, ConfigModule, registerAs } from '@nestjs/config';
import { NestFactory } from '@nestjs/core';
import { type Environment, loadSettings, Settings } from './settings.js';

type SettingsFactory = (() => Settings) & ConfigFactoryKeyHost<Settings>;

/** Validates the settings as the `verdict` namespace of `@nestjs/config`, and provides them as `Settings`. */
@Module({})
export class SettingsModule {
  /** For a process of Verdict's own. A `.env` file in the current folder adds to the environment. */
  static forRoot(): DynamicModule {
    const factory: SettingsFactory = settingsFactory(process.env);
    return providing(factory, ConfigModule.forRoot({ load: [factory] }));
  }

  /** From these variables alone, which leaves a host app's own configuration and its `.env` as they are. */
  static forFeature(environment: Environment): DynamicModule {
    const factory: SettingsFactory = settingsFactory(environment);
    return providing(factory, ConfigModule.forFeature(factory));
  }
}

/** The settings, where they are needed before any app is built. By default, those of this process and its `.env`. */
export async function readSettings(environment?: Environment): Promise<Settings> {
  const module: DynamicModule = environment ? SettingsModule.forFeature(environment) : SettingsModule.forRoot();
  const context: INestApplicationContext = await NestFactory.createApplicationContext(module, {
    logger: false,
    abortOnError: false,
  });
  return context.get(Settings);
}

function settingsFactory(environment: Environment): SettingsFactory {
  return registerAs('verdict', () => loadSettings(environment));
}

function providing(factory: SettingsFactory, config: DynamicModule | Promise<DynamicModule>): DynamicModule {
  return {
    module: SettingsModule,
    imports: [config],
    providers: [{ provide: Settings, useExisting: factory.KEY }],
    exports: [Settings],
  };
}
