import type { MigrationInterface, QueryRunner } from 'typeorm';
import { Schema } from './schema.js';

const COLUMNS: readonly string[] = ['last_access_failure', 'last_reply_failure'];

export class ConnectorFailures1798000000013 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);
    for (const column of COLUMNS) await schema.addColumn('hooks', column, schema.nullable(schema.longText()));
  }

  async down(runner: QueryRunner): Promise<void> {
    for (const column of COLUMNS) await runner.query(`ALTER TABLE hooks DROP COLUMN ${column}`);
  }
}
