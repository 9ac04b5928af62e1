import type { MigrationInterface, QueryRunner } from 'typeorm';
import { Schema } from './schema.js';

export class Drafts1798000000005 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);
    await schema.createTable(
      'drafts',
      {
        id: schema.id(),
        namespace_id: schema.reference('namespaces'),
        agent_id: schema.reference('resources', 'CASCADE'),
        agent: schema.text(120),
        name: schema.text(120),
        spec: schema.longText(),
        created_at: schema.time(),
      },
      { unique: [['agent_id', 'name']], indexes: [['namespace_id', 'id']] },
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await new Schema(runner).dropTables('drafts');
  }
}
