import type { Place } from './draft';

/** What a link to the editor of a new binding may fill in. */
export interface Wanted {
  readonly decision?: string;
  readonly place?: Place;
  /** The event whose story to go back to. */
  readonly event?: string;
}

export function newBindingAddress(place: Place, event: number): string {
  const { connector, channels: [channel] = [], directMessages, repository, events } = place;
  const given: [string, string][] = Object.entries({ connector, channel, directMessages, repository, events, event })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [key, String(value)]);
  return `/new/binding?${new URLSearchParams(given).toString()}`;
}

export function wantedIn(parameters: URLSearchParams): Wanted {
  const { decision, event, connector, channel, directMessages, repository, events } = Object.fromEntries(parameters);
  if (connector === undefined) return { decision };
  const place: Place =
    repository === undefined
      ? {
          connector,
          channels: channel === undefined ? [] : [channel],
          directMessages: directMessages ? true : undefined,
        }
      : { connector, repository, events: events === 'pull_requests' ? events : 'issues' };
  return { decision, place, event };
}
