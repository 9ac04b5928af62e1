import type { MigrationInterface } from 'typeorm';

export class RevokedKeys1798000000015 implements MigrationInterface {
  async up(): Promise<void> {}

  async down(): Promise<void> {}
}
