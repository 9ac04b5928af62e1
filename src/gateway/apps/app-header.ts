/** Names the App under which a user's own calls are recorded. */
export const APP_HEADER: string = 'x-verdict-app';

export interface AppName {
  readonly namespace: string;
  readonly name: string;
}

export function appHeaderOf(app: AppName | undefined): Record<string, string> {
  return app ? { [APP_HEADER]: `${encodeURIComponent(app.namespace)}/${encodeURIComponent(app.name)}` } : {};
}
