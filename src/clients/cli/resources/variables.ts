import { JsonText } from '../../../platform/json/json-text.js';
import { usageError } from '../exit.js';
import type { SourceManifest } from './manifests.js';

/** The fields of a spec that hold secrets. A Model has none here: its placeholders are the server's to fill. */
const SECRET_FIELDS: Readonly<Record<string, readonly string[]>> = {
  Connector: ['secret', 'token'],
  ProviderKey: ['apiKey', 'headers'],
};

/** A name with a dot, such as `user.name`, is no variable. A second `$` in front keeps the text as it is. */
const VARIABLE: RegExp = /\$(\$?)\{([A-Za-z_]\w*)\}/g;

/** The document with the variables in its secrets filled in from the environment, so that its file can be kept in git. */
export function withVariables({ origin, kind, json }: SourceManifest): JsonText {
  const fields: readonly string[] | undefined = SECRET_FIELDS[kind.name];
  if (fields === undefined) return json;

  const expand = (value: JsonText, field: string): JsonText => {
    if (value.kind !== 'string') return mapMembers(value, (member, name) => expand(member, `${field}.${name}`));
    const filled: string = (value.value as string).replace(VARIABLE, (whole, escape: string, name: string) => {
      if (escape) return whole.slice(1);
      const variable: string | undefined = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
      if (!variable) throw usageError(`${origin}: ${field} needs the variable ${name}, which is not set or is empty`);
      return variable;
    });
    return JsonText.of(filled);
  };
  return mapMembers(json, (part, name) =>
    name === 'spec'
      ? mapMembers(part, (value, field) => (fields.includes(field) ? expand(value, `spec.${field}`) : value))
      : part,
  );
}

/** Anything but an object is left as it is. */
function mapMembers(json: JsonText, map: (value: JsonText, name: string) => JsonText): JsonText {
  if (json.kind !== 'object') return json;
  return JsonText.of(new Map(json.members().map(([name, value]) => [name, map(value, name)])));
}
