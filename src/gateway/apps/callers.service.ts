import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { Account } from '../../identity/auth/account-store.js';
import { AuthenticationService } from '../../identity/auth/authentication.service.js';
import { LastUses } from '../../identity/auth/last-uses.js';
import { APP_TOKEN_PREFIX, bearerToken } from '../../identity/auth/opaque-token.js';
import { DEFAULT_NAMESPACE } from '../../identity/teams/namespace.entity.js';
import { NamespacesService } from '../../identity/teams/namespaces.service.js';
import type { User } from '../../identity/teams/user.entity.js';
import { badRequest, forbidden, notFound, unauthenticated } from '../../platform/errors/api-error.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { ResourceEntity } from '../../resources/resource.entity.js';
import { APP_HEADER } from './app-header.js';
import { AppTokenStore } from './app-token-store.js';
import { type App, APPS, type CallingApp, hasExpired } from './app.js';

/** Who calls a route that executes: an App, a user, or a user whose call is recorded under an App. */
export type Caller =
  { readonly user?: undefined; readonly app: CallingApp } | { readonly user: Account; readonly app?: CallingApp };

@Injectable()
export class CallersService {
  constructor(
    private readonly authentication: AuthenticationService,
    private readonly tokens: AppTokenStore,
    private readonly lastUses: LastUses,
    private readonly namespaces: NamespacesService,
    private readonly store: ResourceStore,
  ) {}

  async identify(headers: IncomingHttpHeaders): Promise<Caller> {
    const token: string | undefined = bearerToken(headers.authorization);
    if (token?.startsWith(APP_TOKEN_PREFIX)) return { app: await this.appWith(token) };
    const user: Account = await this.authentication.authenticate(headers, 'execute');
    const named: unknown = headers[APP_HEADER];
    return typeof named === 'string' ? { user, app: await this.appNamed(user, named) } : { user };
  }

  private async appWith(token: string): Promise<CallingApp> {
    const app: CallingApp | undefined = await this.tokens.holderOf(token);
    if (app === undefined) throw unauthenticated('Could not validate credentials');
    if (hasExpired(app)) throw unauthenticated(`This App expired at ${app.spec.expiresAt}`);
    this.lastUses.note(ResourceEntity, app);
    return app;
  }

  /** The calls draw on its budget, so this takes the role that may change that. */
  private async appNamed(user: User, header: string): Promise<CallingApp> {
    const [namespace, name] = placeIn(header);
    const { id } = await this.namespaces.require(user, namespace, 'update');
    const app: App | undefined = await this.store.find(APPS, id, name);
    if (app === undefined) throw notFound(`There is no App named '${name}' in '${namespace}'`);
    if (hasExpired(app)) throw forbidden(`The App '${name}' expired at ${app.spec.expiresAt}`);
    this.lastUses.note(ResourceEntity, app);
    return { ...app, namespace };
  }
}

function placeIn(header: string): [namespace: string, name: string] {
  const slash: number = header.lastIndexOf('/');
  try {
    return [
      decodeURIComponent(slash < 0 ? DEFAULT_NAMESPACE : header.slice(0, slash)),
      decodeURIComponent(header.slice(slash + 1)),
    ];
  } catch {
    throw badRequest('X-Verdict-App must be a namespace and a name, percent-encoded, as in support/sms-filter');
  }
}
