import type { MigrationInterface, QueryRunner } from 'typeorm';
import { Schema } from './schema.js';

export class Models1798000000002 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);

    await schema.createTable(
      'models',
      {
        id: schema.id(),
        namespace_id: schema.reference('namespaces'),
        catalog_id: schema.text(64),
        type: schema.text(10),
        namespace: schema.text(100),
        owner_user_id: schema.whole(),
        name: schema.text(100),
        // Lower-casing can double a name's length.
        name_key: schema.text(200),
        endpoint: schema.nullable(schema.text(2100)),
        document: schema.longText(),
        secrets: schema.longText(),
        is_active: schema.flag(),
        created_at: schema.time(),
        updated_at: schema.time(),
      },
      { unique: [['catalog_id'], ['namespace_id', 'name_key']] },
    );
    await schema.createTable('milestones', { name: schema.text(50), reached_at: schema.time() }, { primary: ['name'] });
    await schema.createTable(
      'usage_totals',
      {
        namespace_id: schema.reference('namespaces'),
        day: schema.text(10),
        user_id: schema.reference('users'),
        catalog_id: schema.text(64),
        model_name: schema.text(100),
        executions: schema.whole(),
        failures: schema.whole(),
        input_tokens: schema.whole(),
        output_tokens: schema.whole(),
        charged_nanos: schema.whole(),
      },
      { primary: ['namespace_id', 'day', 'user_id', 'catalog_id'], indexes: [['day']] },
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await new Schema(runner).dropTables('usage_totals', 'milestones', 'models');
  }
}
