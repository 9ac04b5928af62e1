import type { MigrationInterface } from 'typeorm';

export class ConnectorFailures1798000000013 implements MigrationInterface {
  async up(): Promise<void> {}

  async down(): Promise<void> {}
}
