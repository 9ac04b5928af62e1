import type { MigrationInterface, QueryRunner } from 'typeorm';
import { Schema } from './schema.js';

export class HourlyTallies1798000000031 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);
    await schema.createTable(
      'hourly_tallies',
      {
        id: schema.id(),
        namespace_id: schema.whole(),
        hour: schema.time(),
        last_evaluation_id: schema.whole(),
        tally: schema.longText(),
      },
      { unique: [['namespace_id', 'hour']], indexes: [['last_evaluation_id'], ['hour']] },
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await new Schema(runner).dropTables('hourly_tallies');
  }
}
