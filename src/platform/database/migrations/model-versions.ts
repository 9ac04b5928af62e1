import type { MigrationInterface, QueryRunner } from 'typeorm';
import { Schema } from './schema.js';

const PAGE_ROWS: number = 100;

interface StoredModel {
  readonly id: number;
  readonly document: string;
}

interface Document {
  readonly spec?: { readonly modelConfig?: { readonly env?: { readonly model_id?: unknown } } };
}

export class ModelVersions1798000000011 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);
    await schema.addColumn('models', 'revision', schema.whole(), '1');
    await schema.addColumn('models', 'provider_model_id', schema.nullable(schema.text(128)));
    await copyProviderModelIds(runner);
    await schema.addIndex('models', ['namespace_id', 'provider_model_id']);

    await schema.createTable(
      'top_up_keys',
      { key_hash: schema.text(64), namespace_id: schema.reference('namespaces'), amount_nanos: schema.whole() },
      { primary: ['key_hash'] },
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await new Schema(runner).dropTables('top_up_keys');
    await runner.dropIndex('models', 'models_by_namespace_id_provider_model_id');
    await runner.query('ALTER TABLE models DROP COLUMN provider_model_id');
    await runner.query('ALTER TABLE models DROP COLUMN revision');
  }
}

async function copyProviderModelIds(runner: QueryRunner): Promise<void> {
  const sql: string = `SELECT id, document FROM models WHERE id > ? ORDER BY id LIMIT ${PAGE_ROWS}`;
  let page: StoredModel[] = [];
  do {
    page = (await runner.query(sql, [page.at(-1)?.id ?? 0])) as StoredModel[];
    for (const { id, document } of page) {
      const modelId: unknown = (JSON.parse(document) as Document).spec?.modelConfig?.env?.model_id;
      if (typeof modelId !== 'string' || !/^[^\0\p{Surrogate}]{1,128}$/u.test(modelId)) continue;
      await runner.query('UPDATE models SET provider_model_id = ? WHERE id = ?', [modelId, id]);
    }
  } while (page.length === PAGE_ROWS);
}
