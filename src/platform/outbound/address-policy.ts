import dns, { type LookupAddress } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { Injectable } from '@nestjs/common';
import ipaddr from 'ipaddr.js';
import { Settings } from '../settings/settings.js';
import { HostList } from './host-list.js';
import { OutboundError } from './outbound-error.js';

const UNLESS_TRUSTED: string = 'unless the operator lists its host in VERDICT_TRUSTED_HOSTS';
const MUST_BE_PUBLIC: string = `must be a public address, ${UNLESS_TRUSTED}`;

/** Which addresses a user may make the server call: HTTPS to public addresses, or anywhere on a trusted host. */
@Injectable()
export class AddressPolicy {
  private readonly trusted: HostList;

  constructor(settings: Settings) {
    this.trusted = new HostList(settings.VERDICT_TRUSTED_HOSTS);
  }

  isTrusted(url: URL): boolean {
    return this.trusted.has(url);
  }

  /** What is wrong with an address, as far as its text can tell. Where a name leads is checked on connecting. */
  problemWith(address: string): string | undefined {
    const admitted: URL | string = this.admit(address);
    return typeof admitted === 'string' ? admitted : undefined;
  }

  /** The address parsed, or what is wrong with it. */
  admit(address: string): URL | string {
    const url: URL | null = /^https?:\/\/[^\s/\\][^\s\\]*$/i.test(address) ? URL.parse(address) : null;
    if (url === null) return 'must be an https address with a host and a valid port';
    if (/^https?:\/\/[^/?#]*@/i.test(address)) return 'must not hold a user name or a password';

    if (this.isTrusted(url)) return url;
    if (url.protocol !== 'https:') return `must use https, ${UNLESS_TRUSTED}`;
    const host: string = url.hostname.replace(/^\[|\]$/g, '');
    return isIP(host) !== 0 && !isPublicAddress(host) ? MUST_BE_PUBLIC : url;
  }
}

export function isPublicAddress(address: string): boolean {
  const parsed: ipaddr.IPv4 | ipaddr.IPv6 = ipaddr.process(address);
  // Only 2000::/3 is handed out. What lies outside it includes the old forms that embed an IPv4 address.
  if (parsed instanceof ipaddr.IPv6 && !parsed.match(ipaddr.IPv6.parseCIDR('2000::/3'))) return false;
  return parsed.range() === 'unicast';
}

/** Resolves a name for a socket, which then connects to the very addresses that were checked. */
export const lookUpPublicAddresses: LookupFunction = (hostname, options, callback) => {
  dns.lookup(hostname, { ...options, all: true }, (error, found: LookupAddress[]) => {
    if (error) callback(error, []);
    else if (!found.every(({ address }) => isPublicAddress(address))) {
      callback(new OutboundError('address refused', `The address ${MUST_BE_PUBLIC}`), []);
    } else if (options.all) callback(null, found);
    else callback(null, found[0]!.address, found[0]!.family);
  });
};
