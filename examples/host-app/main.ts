// A Nest app that has its own logins and its own store of provider keys, and mounts Verdict's gateway beside them.
import { Controller, Get, Injectable, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import {
  AUTHENTICATOR,
  type Authenticator,
  CatalogModule,
  CREDENTIAL_RESOLVER,
  type CredentialResolver,
  DecisionsModule,
  ModelsModule,
  VerdictModule,
} from 'verdict';

interface Employee {
  readonly name: string;
  readonly session: string;
  readonly isAdmin?: boolean;
  readonly providerKey?: string;
}

/** Stands where your own user table and key vault would. Here it is the JSON in the variable DIRECTORY. */
@Injectable()
class Directory {
  readonly employees: readonly Employee[] = JSON.parse(process.env.DIRECTORY ?? '[]') as Employee[];
}

@Module({ providers: [Directory], exports: [Directory] })
class DirectoryModule {}

function authenticator({ employees }: Directory): Authenticator {
  return async (headers) => {
    const employee: Employee | undefined = employees.find(({ session }) => session === headers['x-session']);
    return employee === undefined ? null : { userName: employee.name, role: employee.isAdmin ? 'admin' : 'user' };
  };
}

function resolver({ employees }: Directory): CredentialResolver {
  return async (template, user) => {
    // Null leaves other keys as they are. An empty result blocks the call, so nobody spends a colleague's key.
    if (template !== '${directory.key}') return null;
    return employees.find(({ name }) => name === user.name)?.providerKey ?? '';
  };
}

@Controller()
class HomeController {
  @Get()
  home(): string {
    return 'The host app';
  }
}

@Module({
  controllers: [HomeController],
  imports: [
    VerdictModule.forRoot({
      only: [ModelsModule, CatalogModule, DecisionsModule],
      imports: [DirectoryModule],
      providers: [
        { provide: AUTHENTICATOR, inject: [Directory], useFactory: authenticator },
        { provide: CREDENTIAL_RESOLVER, inject: [Directory], useFactory: resolver },
      ],
    }),
  ],
})
class AppModule {}

const app = await NestFactory.create(AppModule, new FastifyAdapter(), { logger: ['warn', 'error'] });
await app.enableShutdownHooks().listen(process.env.PORT ?? 3000, '127.0.0.1');
console.log(`The host app is listening on ${await app.getUrl()}`);
