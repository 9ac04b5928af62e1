import type { MigrationInterface } from 'typeorm';

export class ModelVersions1798000000011 implements MigrationInterface {
  async up(): Promise<void> {}

  async down(): Promise<void> {}
}
