import type { MigrationInterface } from 'typeorm';

export class Holds1798000000014 implements MigrationInterface {
  async up(): Promise<void> {}

  async down(): Promise<void> {}
}
