import type { MigrationInterface, QueryRunner } from 'typeorm';
import { Schema } from './schema.js';

export class Identity1798000000001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);

    await schema.createTable('namespaces', { id: schema.id(), kind: schema.text(10), revision: schema.whole() });
    await schema.createTable(
      'users',
      {
        id: schema.id(),
        namespace_id: schema.reference('namespaces'),
        user_name: schema.text(50),
        email: schema.nullable(schema.text(254)),
        role: schema.text(10),
        is_active: schema.flag(),
        auth_source: schema.text(10),
        password_hash: schema.nullable(schema.text(200)),
        login_epoch: schema.whole(),
        created_at: schema.time(),
        updated_at: schema.time(),
      },
      { unique: [['user_name'], ['namespace_id']] },
    );
    await schema.createTable(
      'api_keys',
      {
        id: schema.id(),
        user_id: schema.reference('users'),
        name: schema.text(100),
        key_hash: schema.text(64),
        hint: schema.text(20),
        created_at: schema.time(),
      },
      { unique: [['key_hash']], indexes: [['user_id']] },
    );
    await this.createTeams(schema);

    await runner.query('DELETE FROM namespaces');
    await runner.query("INSERT INTO namespaces (id, kind, revision) VALUES (1, 'public', 0)");
  }

  async down(runner: QueryRunner): Promise<void> {
    await new Schema(runner).dropTables('team_members', 'team_ancestors', 'teams', 'api_keys', 'users', 'namespaces');
  }

  private async createTeams(schema: Schema): Promise<void> {
    await schema.createTable(
      'teams',
      {
        id: schema.reference('namespaces'),
        name: schema.text(100),
        display_name: schema.nullable(schema.text(100)),
        description: schema.text(2000),
        visibility: schema.text(20),
        level: schema.text(20),
        owner_user_id: schema.reference('users'),
        created_at: schema.time(),
        updated_at: schema.time(),
      },
      { primary: ['id'], unique: [['name']], indexes: [['owner_user_id']] },
    );
    await schema.createTable(
      'team_ancestors',
      {
        team_id: schema.reference('teams', 'CASCADE'),
        ancestor_id: schema.reference('teams', 'CASCADE'),
        distance: schema.whole(),
      },
      { primary: ['team_id', 'ancestor_id'], indexes: [['ancestor_id']] },
    );
    await schema.createTable(
      'team_members',
      {
        id: schema.id(),
        team_id: schema.reference('teams', 'CASCADE'),
        user_id: schema.reference('users'),
        role: schema.text(20),
        invited_by_user_id: schema.nullable(schema.reference('users')),
        created_at: schema.time(),
        updated_at: schema.time(),
      },
      { unique: [['user_id', 'team_id']], indexes: [['team_id']] },
    );
  }
}
