import type { MigrationInterface, QueryRunner } from 'typeorm';
import { Schema } from './schema.js';

export class Audit1798000000010 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);
    await schema.createTable(
      'audit_entries',
      {
        id: schema.id(),
        // No foreign key: on MySQL its check would wait for whoever holds the namespace's lock.
        namespace_id: schema.whole(),
        actor_id: schema.nullable(schema.whole()),
        actor: schema.text(50),
        action: schema.text(20),
        kind: schema.text(30),
        name: schema.text(120),
        details: schema.longText(),
        created_at: schema.time(),
      },
      { indexes: [['namespace_id', 'id']] },
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await new Schema(runner).dropTables('audit_entries');
  }
}
