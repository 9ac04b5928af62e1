const PLACEHOLDER: RegExp = /\$\{([^${}]*)\}/g;

/** What a placeholder can say of a user. */
interface NamedCaller {
  readonly id: number;
  readonly userName: string;
}

export type Lookup = (name: string) => string | undefined;

/** One pass: what is filled in is never searched for placeholders of its own. A name with no value stays as it is. */
export function fill(template: string, lookup: Lookup): string {
  return template.replace(PLACEHOLDER, (whole, name: string) => lookup(name.trim()) ?? whole);
}

export function hasPlaceholder(text: string): boolean {
  return text.includes('${');
}

/** Whether it is `user.id`, `user.name` or `user.user_name`, each of which may also be under `task_data.`. */
export function isCallerName(name: string): boolean {
  return /^(task_data\.)?user\.(id|name|user_name)$/.test(name);
}

export function namesCaller(template: string): boolean {
  return [...template.matchAll(PLACEHOLDER)].some(([, name]) => isCallerName(name!.trim()));
}

export function callerValue(name: string, { id, userName }: NamedCaller): string | undefined {
  if (!isCallerName(name)) return undefined;
  return name.endsWith('.id') ? String(id) : userName;
}

/** What `${model_config.…}` may stand for. The key is not among them. */
export function modelConfigValues(env: { base_url?: unknown; model_id?: unknown }): ReadonlyMap<string, string> {
  const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
  return new Map([
    ['model_config.base_url', textOf(env.base_url)],
    ['model_config.model_id', textOf(env.model_id)],
  ]);
}
