import { Inject, Injectable, Optional } from '@nestjs/common';
import { ENVIRONMENT } from '../../platform/platform.module.js';
import { type Environment, Settings } from '../../platform/settings/settings.js';
import { CREDENTIAL_RESOLVER, type CredentialResolver, OPERATOR_RESOLVER } from './credential-resolver.js';

/** Who chose where a key goes. */
export interface KeyUse {
  readonly isPublic: boolean;
  readonly endpoint: string;
  /** Whether the key is handed to a team's own machine, which may send it anywhere. */
  readonly leavesServer?: boolean;
}

/** The server's own secrets go only to addresses that an admin or the operator chose. */
@Injectable()
export class KeySources {
  private readonly resolvers: readonly CredentialResolver[];
  private readonly resolverOrigins: ReadonlySet<string>;
  private readonly allowedVariables: RegExp;

  constructor(
    settings: Settings,
    @Inject(ENVIRONMENT) private readonly environment: Environment,
    @Inject(OPERATOR_RESOLVER) operatorResolver: CredentialResolver | null,
    @Optional() @Inject(CREDENTIAL_RESOLVER) hostResolver?: CredentialResolver,
  ) {
    this.resolvers = [hostResolver, operatorResolver].filter((resolver) => typeof resolver === 'function');
    this.resolverOrigins = new Set(settings.VERDICT_RESOLVER_ORIGINS.map((origin) => new URL(origin).origin));
    this.allowedVariables = new RegExp(`^(${settings.VERDICT_KEY_VARIABLES.join('|').replaceAll('*', '\\w*')})$`);
  }

  resolversFor({ isPublic, endpoint, leavesServer }: KeyUse): readonly CredentialResolver[] {
    if (leavesServer) return [];
    if (isPublic || this.resolvers.length === 0) return this.resolvers;
    return URL.canParse(endpoint) && this.resolverOrigins.has(new URL(endpoint).origin) ? this.resolvers : [];
  }

  allowsVariable(name: string, { isPublic }: KeyUse): boolean {
    return isPublic && this.allowedVariables.test(name);
  }

  variable(name: string, use: KeyUse): string | undefined {
    return this.allowsVariable(name, use) && Object.hasOwn(this.environment, name) ? this.environment[name] : undefined;
  }
}
