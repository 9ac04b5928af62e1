import { plainToInstance } from 'class-transformer';
import { validateSync } from 'class-validator';
import { type Role, ROLES } from './role.js';
import {
  ChoiceSetting,
  isAddressOrRange,
  isDatabaseUrl,
  isHostAndPort,
  isHttpUrl,
  isOrigin,
  isRedisUrl,
  ListSetting,
  TextSetting,
  WholeSetting,
} from './setting-rules.js';
import { StartupError } from './startup-error.js';

export type Environment = Readonly<Record<string, string | undefined>>;

export const MAX_CALLS_PER_MINUTE: number = 1_000_000_000;
const MIN_SECRET_KEY_LENGTH: number = 32;
const isSecretKey = (text: string): boolean => text.length >= MIN_SECRET_KEY_LENGTH;

/** Every setting, under the name of its environment variable. */
export class Settings {
  @TextSetting('a host name or an IP address', (text) => isAddressOrRange(text) || /^[\w.-]+$/.test(text))
  readonly HOST: string = '127.0.0.1';

  @WholeSetting(0, 65_535)
  readonly PORT: number = 8000;

  @TextSetting('an http or https address', isHttpUrl)
  readonly VERDICT_PUBLIC_URL?: string;

  @ListSetting('IP addresses or CIDR ranges narrower than /0', isAddressOrRange)
  readonly VERDICT_TRUSTED_PROXIES: readonly string[] = [];

  @TextSetting('a folder')
  readonly VERDICT_DATA_DIR: string = '.verdict';

  @TextSetting('mysql://user:password@host:port/database, or sqlite: and the path of a file', isDatabaseUrl)
  readonly DATABASE_URL?: string;

  @TextSetting('redis://:password@host:port, or rediss:// for TLS, with any password percent-encoded', isRedisUrl)
  readonly REDIS_URL?: string;

  @ChoiceSetting(ROLES)
  readonly VERDICT_ROLE: Role = 'all';

  @TextSetting(`at least ${MIN_SECRET_KEY_LENGTH} characters long`, isSecretKey)
  readonly VERDICT_SECRET_KEY?: string;

  @ListSetting(`keys of at least ${MIN_SECRET_KEY_LENGTH} characters`, isSecretKey)
  readonly VERDICT_PREVIOUS_SECRET_KEYS: readonly string[] = [];

  @TextSetting('6 to 256 characters long', (text) => text.length >= 6 && text.length <= 256)
  readonly VERDICT_ADMIN_PASSWORD?: string;

  @ListSetting('host or host:port', isHostAndPort)
  readonly VERDICT_TRUSTED_HOSTS: readonly string[] = [];

  @TextSetting('an http or https address, with any password percent-encoded', isHttpUrl)
  readonly VERDICT_OUTBOUND_PROXY?: string;

  @ListSetting('host, host:port or .domain', isHostAndPort)
  readonly VERDICT_OUTBOUND_PROXY_BYPASS: readonly string[] = [];

  @TextSetting('the path of a module')
  readonly VERDICT_CREDENTIAL_RESOLVER?: string;

  @ListSetting('origins, such as https://api.example.com', isOrigin)
  readonly VERDICT_RESOLVER_ORIGINS: readonly string[] = [];

  @ListSetting('variable names, in which * stands for any text', (text) => /^[\w*]+$/.test(text))
  readonly VERDICT_KEY_VARIABLES: readonly string[] = ['*_API_KEY'];

  @WholeSetting(1, 600_000)
  readonly VERDICT_DECISION_TIMEOUT_MS: number = 30_000;

  @WholeSetting(1, 600_000)
  readonly VERDICT_EVALUATION_TIMEOUT_MS: number = 5000;

  @WholeSetting(0, 86_400_000)
  readonly VERDICT_DELIVERY_RETRY_MS: number = 15 * 60_000;

  @WholeSetting(1, 3650)
  readonly VERDICT_RETENTION_DAYS: number = 30;

  @WholeSetting(1, MAX_CALLS_PER_MINUTE)
  readonly VERDICT_USER_CALLS_PER_MINUTE: number = 1_200_000;

  @WholeSetting(1, MAX_CALLS_PER_MINUTE)
  readonly VERDICT_MODEL_CALLS_PER_MINUTE: number = 3_000_000;

  @WholeSetting(2, 1_000_000)
  readonly VERDICT_CALLS_AT_ONCE: number = 10_000;

  @TextSetting('at least 16 characters long, with no space', (text) => /^[!-~]{16,}$/.test(text))
  readonly VERDICT_METRICS_TOKEN?: string;

  @ChoiceSetting(['on', 'off'])
  readonly VERDICT_EMBEDDED_MODEL: 'on' | 'off' = 'on';

  @ChoiceSetting(['debug', 'info', 'warn', 'error', 'silent'])
  readonly VERDICT_LOG_LEVEL: string = 'info';

  // These say whether to load OpenTelemetry's SDK and which exporter. The SDK checks them, and reads the rest itself.

  @TextSetting('true or false')
  readonly OTEL_SDK_DISABLED?: string;

  @ListSetting('exporters', Boolean)
  readonly OTEL_TRACES_EXPORTER?: readonly string[];

  @TextSetting('an address')
  readonly OTEL_EXPORTER_OTLP_ENDPOINT?: string;

  @TextSetting('an address')
  readonly OTEL_EXPORTER_OTLP_TRACES_ENDPOINT?: string;

  @TextSetting('a protocol')
  readonly OTEL_EXPORTER_OTLP_PROTOCOL?: string;

  @TextSetting('a protocol')
  readonly OTEL_EXPORTER_OTLP_TRACES_PROTOCOL?: string;
}

export function loadSettings(environment: Environment): Settings {
  // Compose files and shells write an unset variable as an empty one.
  const given: Environment = Object.fromEntries(Object.entries(environment).filter(([, value]) => value));
  const settings: Settings = plainToInstance(Settings, given, {
    excludeExtraneousValues: true,
    exposeDefaultValues: true,
  });
  const problems: string[] = validateSync(settings).flatMap((error) => Object.values(error.constraints ?? {}));
  if (usesMysql(settings) && settings.VERDICT_SECRET_KEY === undefined) {
    problems.push('VERDICT_SECRET_KEY must be set with MySQL, so that every server on the database shares it');
  }
  if (settings.REDIS_URL !== undefined && !usesMysql(settings)) {
    problems.push('REDIS_URL needs a MySQL DATABASE_URL: replicas cannot share SQLite');
  }
  if (settings.VERDICT_ROLE !== 'all' && settings.REDIS_URL === undefined) {
    problems.push('VERDICT_ROLE and --role must be all without REDIS_URL, through which the roles reach each other');
  }
  if (problems.length > 0) throw new StartupError(problems.join('\n'));
  return settings;
}

export function usesMysql(settings: Settings): boolean {
  return settings.DATABASE_URL?.startsWith('mysql:') ?? false;
}

export function mysqlDatabaseName(settings: Settings): string {
  return decodeURIComponent(new URL(settings.DATABASE_URL!).pathname.slice(1));
}
