import { ApiClient, Refused } from './api-client.js';
import { currentConnection, savedLoginFile, writeLogin } from './connection.js';
import { CommandError, EXIT } from './exit.js';
import { type OutputOptions, report, warn } from './output.js';
import { ask } from './prompt.js';

export interface LoginOptions extends OutputOptions {
  readonly url?: string;
  readonly user?: string;
}

export async function login(options: LoginOptions): Promise<void> {
  const { url } = currentConnection(options.url);
  const user: string = options.user ?? (await ask(`User name at ${url}`));
  const password: string = await ask('Password', { isSecret: true });
  const { access_token: token } = await new ApiClient({ url })
    .post<{ access_token: string }>('/api/auth/login', { user_name: user, password })
    .catch((error: unknown) => {
      throw error instanceof Refused && error.status === 400
        ? new CommandError(EXIT.notLoggedIn, error.message)
        : error;
    });

  writeLogin(savedLoginFile(), { url, token });
  if (process.env.VERDICT_TOKEN) warn('VERDICT_TOKEN is set, and is used instead of this login until you unset it.');
  report(options, { url, user, token }, () => `Logged in to ${url} as ${user}, for 7 days.`);
}
