import createClient, { type Client } from 'openapi-fetch';
import { stringifyJson } from '../../../src/platform/json/json-text';
import type { components, paths } from '../../schema';
import { ApiFailure, Unreachable } from './failure';
import { currentToken, endLogin } from './token';

export type Schemas = components['schemas'];

/** A resource as the server returns it. Its schema also serves requests, which may leave these parts out. */
export type Stored<Dto extends { metadata?: object; status?: object }> = Dto & {
  metadata: { name: string };
  status: NonNullable<Dto['status']>;
};

/** The API, typed from openapi.json. Any status but a success throws an `ApiFailure`. */
export const api: Client<paths> = createClient<paths>({ bodySerializer: stringifyJson });

api.use({
  onRequest({ request }): void {
    const token: string | null = currentToken();
    if (token !== null) request.headers.set('authorization', `Bearer ${token}`);
  },
  async onResponse({ request, response }): Promise<void> {
    if (response.ok) return;
    const usedCurrentToken: boolean = request.headers.get('authorization') === `Bearer ${currentToken()}`;
    if (response.status === 401 && usedCurrentToken) endLogin();
    throw await ApiFailure.of(response);
  },
  onError: (): Error => new Unreachable(),
});

export async function dataOf<Data>(call: Promise<{ data?: Data }>): Promise<Data> {
  return (await call).data as Data;
}

export async function allPages<Item>(
  load: (page: number) => Promise<{ data?: { total: number; items: Item[] } }>,
): Promise<Item[]> {
  const all: Item[] = [];
  for (let page: number = 1; ; page++) {
    const { total, items } = await dataOf(load(page));
    all.push(...items);
    if (all.length >= total || items.length === 0) return all;
  }
}

/** Lets a `JsonText` or a `Map` stand in a body for the JSON that it is sent as. */
export function asWritten<Sent>(value: object): Sent {
  return value as Sent;
}
