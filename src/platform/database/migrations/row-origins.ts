import type { MigrationInterface } from 'typeorm';

export class RowOrigins1798000000012 implements MigrationInterface {
  async up(): Promise<void> {}

  async down(): Promise<void> {}
}
