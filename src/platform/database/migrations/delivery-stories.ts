import type { MigrationInterface, QueryRunner } from 'typeorm';
import { Schema } from './schema.js';

export class DeliveryStories1798000000030 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);
    await schema.addColumn('deliveries', 'attempt_log', schema.nullable(schema.longText()));
    await schema.addColumn('deliveries', 'runtime', schema.nullable(schema.longText()));
    await runner.query(`
      UPDATE deliveries SET runtime = JSON_EXTRACT(payload, '$.data.runtime')
      WHERE CASE WHEN JSON_VALID(payload) THEN JSON_EXTRACT(payload, '$.data.runtime.model') END IS NOT NULL`);
  }

  async down(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);
    for (const column of ['attempt_log', 'runtime']) await schema.dropColumn('deliveries', column);
  }
}
