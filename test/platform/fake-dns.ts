import dns from 'node:dns';

/** For the enclosing file, names resolve by the returned map alone, so that no test can ask a real name server. */
export function useFakeDns() {
  const records = new Map<string, string[]>();
  let lookup;
  beforeEach(() => {
    records.clear();
    lookup = vi.spyOn(dns, 'lookup').mockImplementation((name, options, callback = options) => {
      const found = (name === '127.0.0.1' ? [name] : (records.get(name) ?? [])).map((address) => ({
        address,
        family: address.includes(':') ? 6 : 4,
      }));
      queueMicrotask(() => {
        if (found.length === 0) callback(Object.assign(new Error('No such name'), { code: 'ENOTFOUND' }));
        else if (options.all) callback(null, found);
        else callback(null, found[0].address, found[0].family);
      });
    });
  });
  afterEach(() => lookup.mockRestore());
  return records;
}
