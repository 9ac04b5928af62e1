import type { MigrationInterface } from 'typeorm';
import { Audit1798000000010 } from './audit.js';
import { Billing1798000000003 } from './billing.js';
import { DaemonLinks1798000000009 } from './daemon-links.js';
import { Drafts1798000000005 } from './drafts.js';
import { Identity1798000000001 } from './identity.js';
import { Lab1798000000008 } from './lab.js';
import { Models1798000000002 } from './models.js';
import { Traffic1798000000006 } from './traffic.js';
import { Workbench1798000000004 } from './workbench.js';

/** TypeORM runs them in the order of the number that ends each name. */
export const MIGRATIONS: readonly (new () => MigrationInterface)[] = [
  Identity1798000000001,
  Models1798000000002,
  Billing1798000000003,
  Workbench1798000000004,
  Drafts1798000000005,
  Traffic1798000000006,
  Lab1798000000008,
  DaemonLinks1798000000009,
  Audit1798000000010,
];
