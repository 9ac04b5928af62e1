import type { MigrationInterface, QueryRunner } from 'typeorm';
import { Schema } from './schema.js';

export class Lab1798000000008 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);
    await this.createDatasets(schema);
    await this.createExperiments(schema);
    await this.createWatches(schema);
  }

  async down(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);
    await schema.dropTables('shadow_results', 'shadows', 'threshold_fits');
    await schema.dropTables('stored_answers', 'experiment_results', 'experiments', 'dataset_rows');
  }

  private async createDatasets(schema: Schema): Promise<void> {
    await schema.createTable(
      'dataset_rows',
      {
        id: schema.id(),
        dataset_id: schema.reference('resources', 'CASCADE'),
        file_row: schema.nullable(schema.whole()),
        evaluation_id: schema.nullable(schema.whole()),
        label: schema.longText(),
        text: schema.longText(),
        state: schema.nullable(schema.longText()),
      },
      { unique: [['dataset_id', 'evaluation_id']], indexes: [['dataset_id', 'id']] },
    );
  }

  private async createExperiments(schema: Schema): Promise<void> {
    await schema.createTable(
      'experiments',
      {
        id: schema.id(),
        namespace_id: schema.whole(),
        dataset_id: schema.reference('resources', 'CASCADE'),
        version: schema.whole(),
        model: schema.nullable(schema.longText()),
        model_name: schema.text(128),
        runner_id: schema.whole(),
        started_by: schema.text(50),
        is_fresh: schema.flag(),
        state: schema.text(10),
        message: schema.nullable(schema.longText()),
        stalls: schema.whole(),
        created_at: schema.time(),
        ended_at: schema.nullable(schema.time()),
      },
      {
        indexes: [
          ['namespace_id', 'id'],
          ['dataset_id', 'id'],
        ],
      },
    );
    await schema.createTable(
      'experiment_results',
      {
        experiment_id: schema.reference('experiments', 'CASCADE'),
        row_id: schema.reference('dataset_rows', 'CASCADE'),
        status: schema.text(12),
        is_reused: schema.flag(),
        cost_nanos: schema.nullable(schema.whole()),
        latency_ms: schema.nullable(schema.whole()),
        answered_by: schema.nullable(schema.text(128)),
        result: schema.nullable(schema.longText()),
      },
      {
        primary: ['experiment_id', 'row_id'],
        indexes: [['experiment_id', 'status', 'row_id', 'is_reused', 'cost_nanos'], ['row_id']],
      },
    );
    await schema.createTable(
      'stored_answers',
      {
        decision_id: schema.reference('resources', 'CASCADE'),
        digest: schema.text(64),
        cost_nanos: schema.nullable(schema.whole()),
        latency_ms: schema.whole(),
        answered_by: schema.nullable(schema.text(128)),
        result: schema.longText(),
      },
      { primary: ['decision_id', 'digest'] },
    );
  }

  private async createWatches(schema: Schema): Promise<void> {
    await schema.createTable(
      'threshold_fits',
      { binding_id: schema.reference('resources', 'CASCADE'), step: schema.text(255), fit: schema.longText() },
      { primary: ['binding_id', 'step'] },
    );
    await schema.createTable(
      'shadows',
      {
        id: schema.id(),
        binding_id: schema.reference('resources', 'CASCADE'),
        namespace_id: schema.whole(),
        binding: schema.text(120),
        remaining: schema.whole(),
        started_by: schema.text(50),
        created_at: schema.time(),
        candidate: schema.longText(),
      },
      { unique: [['binding_id']], indexes: [['namespace_id', 'binding']] },
    );
    await schema.createTable(
      'shadow_results',
      {
        shadow_id: schema.reference('shadows', 'CASCADE'),
        evaluation_id: schema.reference('evaluations', 'CASCADE'),
        status: schema.text(12),
        cost_nanos: schema.nullable(schema.whole()),
        detail: schema.longText(),
      },
      { primary: ['shadow_id', 'evaluation_id'], indexes: [['evaluation_id']] },
    );
  }
}
