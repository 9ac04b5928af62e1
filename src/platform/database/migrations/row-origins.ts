import { createHash } from 'node:crypto';
import type { MigrationInterface, QueryRunner } from 'typeorm';
import { Schema } from './schema.js';

const PAGE_ROWS: number = 500;

interface StoredRow {
  readonly id: number;
  readonly text: string;
  readonly state: string | null;
}

interface StoredFit {
  readonly binding_id: number;
  readonly step: string;
  readonly fit: string;
}

export class RowOrigins1798000000012 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const schema: Schema = new Schema(runner);
    // In a rolling upgrade the release before goes on adding rows, and says nothing of how they were chosen.
    await schema.addColumn('dataset_rows', 'origin', schema.text(12), "'chosen'");
    await schema.addColumn('dataset_rows', 'fingerprint', schema.nullable(schema.whole()));
    await schema.addColumn('dataset_rows', 'is_labelled', schema.flag(), '1');
    await schema.addColumn('dataset_rows', 'import_id', schema.whole(), '0');
    await schema.addColumn('experiments', 'deleted_rows_cost_nanos', schema.whole(), '0');
    await schema.addColumn('experiments', 'reason', schema.nullable(schema.text(24)));
    await schema.addColumn('stored_answers', 'experiment_id', schema.nullable(schema.whole()));
    await schema.addColumn('threshold_fits', 'is_withdrawn', schema.flag(), '0');
    await schema.createTable('hidden_lab_data', {
      id: schema.id(),
      kind: schema.text(12),
      subject_id: schema.whole(),
      held_until: schema.whole(),
    });

    await this.describeRows(runner);
    await schema.addIndex('dataset_rows', ['dataset_id', 'is_labelled', 'fingerprint', 'import_id']);
    await this.withdrawPromises(runner);
  }

  /** The columns stay, since the release before runs with them. */
  async down(runner: QueryRunner): Promise<void> {
    await new Schema(runner).dropTables('hidden_lab_data');
  }

  /** A row with a state came from an evaluation, if only by way of an export. */
  private async describeRows(runner: QueryRunner): Promise<void> {
    await runner.query("UPDATE dataset_rows SET origin = 'file' WHERE evaluation_id IS NULL AND state IS NULL");
    const after = (id: number): Promise<StoredRow[]> =>
      runner.manager.query(`SELECT id, text, state FROM dataset_rows WHERE id > ? ORDER BY id LIMIT ${PAGE_ROWS}`, [
        id,
      ]);
    for (let page: StoredRow[] = await after(0); page.length > 0; page = await after(page.at(-1)!.id)) {
      await runner.query(
        `UPDATE dataset_rows SET fingerprint = CASE id ${'WHEN ? THEN ? '.repeat(page.length)} END WHERE id BETWEEN ? AND ?`,
        [...page.flatMap((row) => [row.id, fingerprintOf(row)]), page[0]!.id, page.at(-1)!.id],
      );
    }
  }

  /** Marks the fits that counted a repeat, or a row that was chosen. */
  private async withdrawPromises(runner: QueryRunner): Promise<void> {
    const fits: StoredFit[] = await runner.manager.query('SELECT binding_id, step, fit FROM threshold_fits');
    for (const { binding_id: bindingId, step, fit } of fits) {
      await runner.query(
        `UPDATE threshold_fits SET is_withdrawn = (
           SELECT COUNT(*) > COUNT(DISTINCT CASE WHEN r.origin = 'file' THEN r.fingerprint END)
           FROM experiment_results x JOIN dataset_rows r ON r.id = x.row_id
           WHERE x.experiment_id = ? AND x.status = 'answered'
         ) WHERE binding_id = ? AND step = ?`,
        [(JSON.parse(fit) as { experimentId: number }).experimentId, bindingId, step],
      );
    }
  }
}

/** The lab's rule as it stood when this was written. A migration must not change with it. */
function fingerprintOf({ text, state }: StoredRow): number {
  const key: string = state ?? text.normalize().trim().toLowerCase().replace(/\s+/g, ' ');
  return createHash('sha256').update(key).digest().readUIntBE(0, 6);
}
