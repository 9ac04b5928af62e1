import { Agent, type Dispatcher, ProxyAgent } from 'undici';
import type { Settings } from '../settings/settings.js';
import { type AddressPolicy, lookUpPublicAddresses } from './address-policy.js';
import { HostList } from './host-list.js';
import { OutboundError } from './outbound-error.js';

// The caller's signal is the only deadline. Idle sockets are dropped before a server would drop them, since reusing
// one at that very moment fails the call.
const POOL: Agent.Options = { headersTimeout: 0, bodyTimeout: 0, keepAliveTimeout: 4000 };

/** The connection pools, and which of them may carry a call to an address. */
export class Connections {
  private readonly trusted: Agent = new Agent(POOL);
  private readonly publicOnly: Agent = new Agent({ ...POOL, connect: { lookup: lookUpPublicAddresses } });
  private readonly proxy: ProxyAgent | undefined;
  private readonly proxyBypass: HostList;

  constructor(
    private readonly policy: AddressPolicy,
    { VERDICT_OUTBOUND_PROXY: uri, VERDICT_OUTBOUND_PROXY_BYPASS: bypass }: Settings,
  ) {
    this.proxy = uri === undefined ? undefined : new ProxyAgent({ ...POOL, uri, proxyTunnel: false });
    this.proxyBypass = new HostList(bypass);
  }

  /** The address parsed, and the pool for it. One that the policy refuses gets none. */
  async to(address: string): Promise<{ url: URL; dispatcher: Dispatcher }> {
    const url: URL | string = this.policy.admit(address);
    if (typeof url === 'string') throw new OutboundError('address refused', `The address ${url}`);

    const isTrusted: boolean = this.policy.isTrusted(url);
    if (this.proxy === undefined || this.proxyBypass.has(url)) {
      return { url, dispatcher: isTrusted ? this.trusted : this.publicOnly };
    }
    if (!isTrusted) await refusePrivateName(url.hostname);
    return { url, dispatcher: this.proxy };
  }

  async close(): Promise<void> {
    await Promise.all([this.trusted.destroy(), this.publicOnly.destroy(), this.proxy?.destroy()]);
  }
}

/** A proxy resolves names itself, and often only it can. So a name is refused only if it is known to be private. */
function refusePrivateName(hostname: string): Promise<void> {
  return new Promise((resolve, reject) => {
    lookUpPublicAddresses(hostname, {}, (error) => (error instanceof OutboundError ? reject(error) : resolve()));
  });
}
