import type { MigrationInterface, QueryRunner } from 'typeorm';
import { Schema } from './schema.js';

export class DaemonLinks1798000000009 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);
    await schema.createTable(
      'daemon_links',
      {
        daemon_id: schema.reference('resources', 'CASCADE'),
        link_id: schema.text(36),
        replica: schema.text(36),
        token_hash: schema.text(64),
        protocol: schema.text(20),
        commands: schema.nullable(schema.longText()),
        connected_at: schema.time(),
        seen_at: schema.time(),
      },
      { primary: ['daemon_id'] },
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await new Schema(runner).dropTables('daemon_links');
  }
}
