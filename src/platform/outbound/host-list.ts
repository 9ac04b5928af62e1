interface HostEntry {
  readonly hostname: string;
  readonly port: string | undefined;
}

/** Entries of `host`, `host:port` or `.domain`. One with no port matches every port. */
export class HostList {
  private readonly entries: readonly HostEntry[];

  constructor(entries: readonly string[]) {
    this.entries = entries.map((entry) => ({
      hostname: new URL(`http://${entry}`).hostname,
      port: /:(\d+)$/.exec(entry)?.[1],
    }));
  }

  has({ hostname, port, protocol }: URL): boolean {
    const actualPort: string = port || (protocol === 'https:' ? '443' : '80');
    return this.entries.some(
      (entry) =>
        (entry.hostname.startsWith('.') ? hostname.endsWith(entry.hostname) : hostname === entry.hostname) &&
        (entry.port === undefined || entry.port === actualPort),
    );
  }
}
