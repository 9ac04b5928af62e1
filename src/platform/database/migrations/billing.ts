import type { MigrationInterface, QueryRunner } from 'typeorm';
import { Schema } from './schema.js';

export class Billing1798000000003 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);
    await schema.createTable(
      'balances',
      { namespace_id: schema.reference('namespaces'), available_nanos: schema.whole() },
      { primary: ['namespace_id'] },
    );
    await schema.createTable(
      'reservations',
      {
        id: schema.id(),
        namespace_id: schema.reference('namespaces'),
        user_id: schema.whole(),
        catalog_id: schema.text(64),
        model_name: schema.text(100),
        request_id: schema.text(64),
        held_nanos: schema.whole(),
        estimate_nanos: schema.whole(),
        expires_at: schema.time(),
      },
      { indexes: [['expires_at'], ['namespace_id']] },
    );
    await schema.createTable(
      'ledger',
      {
        id: schema.id(),
        namespace_id: schema.reference('namespaces'),
        kind: schema.text(20),
        amount_nanos: schema.whole(),
        user_id: schema.whole(),
        catalog_id: schema.nullable(schema.text(64)),
        model_name: schema.nullable(schema.text(100)),
        request_id: schema.nullable(schema.text(64)),
        input_tokens: schema.nullable(schema.whole()),
        output_tokens: schema.nullable(schema.whole()),
        note: schema.nullable(schema.text(200)),
        created_at: schema.time(),
      },
      { indexes: [['namespace_id', 'id']] },
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await new Schema(runner).dropTables('ledger', 'reservations', 'balances');
  }
}
