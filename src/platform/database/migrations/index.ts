import type { MigrationInterface } from 'typeorm';
import { Identity1798000000001 } from './identity.js';
import { Models1798000000002 } from './models.js';
import { Traffic1798000000006 } from './traffic.js';
import { Workbench1798000000004 } from './workbench.js';

/** TypeORM runs them in the order of the number that ends each name. */
export const MIGRATIONS: readonly (new () => MigrationInterface)[] = [
  Identity1798000000001,
  Models1798000000002,
  Workbench1798000000004,
  Traffic1798000000006,
];
