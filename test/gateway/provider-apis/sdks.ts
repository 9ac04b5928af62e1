import { TypeSafeClient } from '@typesafe-ai/sdk';
import OpenAI from 'openai';

// Both keep their default of two retries, so that tests see what a user would be billed for.

export function typeSafeOf({ url, token }, options = {}) {
  return new TypeSafeClient({ baseURL: url, apiKey: token, retry: { backoffInitialMs: 1 }, ...options });
}

/** The SDK has no setting for its wait between attempts, but obeys this header. */
async function fetchWithoutBackOff(url, init) {
  const response = await fetch(url, init);
  const headers = new Headers([...response.headers, ['retry-after-ms', '1']]);
  return new Response(response.body, { status: response.status, headers });
}

export function openAiOf({ url, token }) {
  return new OpenAI({ baseURL: `${url}/v1`, apiKey: token, fetch: fetchWithoutBackOff });
}

export function rejectionOf(promise) {
  return promise.then(
    () => expect.unreachable('The call should have failed'),
    (error) => error,
  );
}
