import { AddressPolicy, isPublicAddress, lookUpPublicAddresses } from '../../src/platform/outbound/address-policy.js';
import { loadSettings } from '../../src/platform/settings/settings.js';
import { useFakeDns } from './fake-dns.js';

// These functions judge text and open no connection.

const records = useFakeDns();
const policy = (trusted = '') => new AddressPolicy(loadSettings({ VERDICT_TRUSTED_HOSTS: trusted }));

it.each(['1.2.3.4', '172.32.0.1', '2a00::1', '::ffff:1.2.3.4'])('%s is public', (address) => {
  expect(isPublicAddress(address)).toBe(true);
});

it.each([
  ...['0.0.0.0', '127.0.0.1', '127.9.9.9', '10.0.0.1', '172.16.0.1', '192.168.0.1', '169.254.0.1', '100.64.0.1'],
  ...['198.18.0.1', '192.0.2.1', '224.0.0.1', '240.0.0.1', '255.255.255.255'],
  ...['::', '::1', 'fe80::1', 'fc00::1', 'fec0::1', 'ff02::1', '2001:db8::1'],
  ...['::ffff:127.0.0.1', '::ffff:a00:1', '::7f00:1', '64:ff9b::7f00:1', '2002:7f00:1::', '2001::1'],
])('%s is not', (address) => {
  expect(isPublicAddress(address)).toBe(false);
});

it.each([
  '127.0.0.1',
  '127.1',
  '2130706433',
  '0x7f000001',
  '0177.0.0.1',
  '127.0.0.1.',
  '①27.0.0.1',
  '[::1]',
  '[::ffff:127.0.0.1]',
])('sees loopback in the host %s', (host) => {
  expect(policy().problemWith(`https://${host}/v1`)).toBe(
    'must be a public address, unless the operator lists its host in VERDICT_TRUSTED_HOSTS',
  );
});

it.each([
  ['http://local.invalid:11434', true],
  ['https://LOCAL.invalid', true],
  ['http://127.0.0.1:8080', true],
  ['http://[::1]:9000', true],
  ['http://web.invalid', true],
  ['http://a.b.corp.invalid', true],
  ['http://127.0.0.1:8081', false],
  ['http://127.0.0.1', false],
  ['http://web.invalid:8080', false],
  ['http://sub.local.invalid', false],
  ['http://local.invalid.other.invalid', false],
  ['http://notcorp.invalid', false],
  ['http://local.invalid@other.invalid', false],
  ['http://local.invalid\\@other.invalid', false],
  ['ftp://local.invalid', false],
])('with trusted hosts, allowing %s is %s', (address, allowed) => {
  const trusted = 'Local.invalid, 127.0.0.1:8080, [::1], web.invalid:80, .corp.invalid';
  expect(policy(trusted).problemWith(address) === undefined).toBe(allowed);
});

describe('a name', () => {
  function lookUp(addresses, options = { all: true }) {
    records.set('models.invalid', addresses);
    return new Promise((resolve) => {
      lookUpPublicAddresses('models.invalid', options, (error, found) => resolve(error?.kind ?? error?.code ?? found));
    });
  }

  it('gives the socket the very addresses that were checked', async () => {
    expect(await lookUp(['1.2.3.4', '2a00::1'])).toEqual([
      { address: '1.2.3.4', family: 4 },
      { address: '2a00::1', family: 6 },
    ]);
    expect(await lookUp(['1.2.3.4', '2a00::1'], {})).toBe('1.2.3.4');
  });

  it.each([[['127.0.0.1']], [['1.2.3.4', '127.0.0.1']], [['1.2.3.4', '::ffff:127.0.0.1']]])(
    'is refused when it leads to %j',
    async (addresses) => {
      expect([await lookUp(addresses), await lookUp(addresses, {})]).toEqual(['address refused', 'address refused']);
    },
  );

  it('that is unknown fails as such', async () => {
    expect(await lookUp([])).toBe('ENOTFOUND');
  });
});
