import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Deactivating a user revokes their API keys and the tokens in their own namespace. This does so for earlier ones. */
export class RevokedKeys1798000000015 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('DELETE FROM api_keys WHERE user_id IN (SELECT id FROM users WHERE NOT is_active)');
    await runner.query(
      'UPDATE resources SET token_hash = NULL WHERE namespace_id IN (SELECT namespace_id FROM users WHERE NOT is_active)',
    );
  }

  /** What was revoked stays so. */
  async down(): Promise<void> {}
}
