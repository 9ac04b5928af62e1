import type { MigrationInterface } from 'typeorm';
import { Apps1798000000032 } from './apps.js';
import { Audit1798000000010 } from './audit.js';
import { Billing1798000000003 } from './billing.js';
import { ConnectorFailures1798000000013 } from './connector-failures.js';
import { DaemonLinks1798000000009 } from './daemon-links.js';
import { DeliveryStories1798000000030 } from './delivery-stories.js';
import { Drafts1798000000005 } from './drafts.js';
import { Holds1798000000014 } from './holds.js';
import { HourlyTallies1798000000031 } from './hourly-tallies.js';
import { Identity1798000000001 } from './identity.js';
import { Lab1798000000008 } from './lab.js';
import { ModelVersions1798000000011 } from './model-versions.js';
import { Models1798000000002 } from './models.js';
import { RevokedKeys1798000000015 } from './revoked-keys.js';
import { RowOrigins1798000000012 } from './row-origins.js';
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
  ModelVersions1798000000011,
  RowOrigins1798000000012,
  ConnectorFailures1798000000013,
  Holds1798000000014,
  RevokedKeys1798000000015,
  DeliveryStories1798000000030,
  HourlyTallies1798000000031,
  Apps1798000000032,
];
