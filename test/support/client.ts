/** Calls the server over real HTTP, as one user. A string or a Buffer is sent as it is, and anything else as JSON. */
export class Client {
  id;
  name;

  constructor(
    readonly url: string,
    readonly token?: string,
  ) {}

  async request(method, path, body?, { headers = {}, signal } = {}) {
    const response = await fetch(this.url + path, {
      method,
      signal,
      headers: {
        ...(this.token && { authorization: `Bearer ${this.token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: body === undefined || typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = /application\/json\b/.test(response.headers.get('content-type') ?? '');
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  }

  get(path, options?) {
    return this.request('GET', path, undefined, options);
  }

  post(path, body?, options?) {
    return this.request('POST', path, body, options);
  }

  put(path, body?, options?) {
    return this.request('PUT', path, body, options);
  }

  delete(path, options?) {
    return this.request('DELETE', path, undefined, options);
  }

  async catalog() {
    return (await succeeded(this.get('/api/models/decisions'))).models;
  }

  execute(model, questions, state = 'The lift is stuck') {
    return this.post('/api/models/decisions', { model, state, questions });
  }
}

/** The body of a call that only sets the scene, and so must not fail. */
export async function succeeded(call) {
  const { status, text, body } = await call;
  if (status >= 300) throw new Error(`Set-up failed with ${status}: ${text}`);
  return body;
}
