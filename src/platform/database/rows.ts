import type { EntityMetadata, QueryRunner } from 'typeorm';
import type { EntityClass, Reader, Transaction } from './database.js';

// TypeORM builds each query anew, which costs ten times as much as running it. Where every event pays that, these
// functions take its place. They use its metadata and its conversions, so a row reads the same either way.

type ColumnMetadata = EntityMetadata['columns'][number];
type RawRow = Record<string, unknown>;

interface TableStatements {
  readonly name: string;
  readonly columns: readonly ColumnMetadata[];
  readonly writable: readonly ColumnMetadata[];
  readonly select: string;
  readonly insert: string;
}

const TABLES: WeakMap<EntityMetadata, TableStatements> = new WeakMap();

/** The rows for which `condition` holds. It is SQL with `?` parameters, and may end in an order. */
export async function findRows<Entity extends object>(
  reader: Reader,
  entity: EntityClass<Entity>,
  condition: string,
  parameters: readonly unknown[],
): Promise<Entity[]> {
  const { select, columns } = tableOf(reader, entity);
  const rows: RawRow[] = await reader.query(`${select} WHERE ${condition}`, [...parameters]);
  return rows.map((row) => {
    const found: RawRow = new entity() as RawRow;
    for (const column of columns) {
      found[column.propertyName] = reader.dataSource.driver.prepareHydratedValue(row[column.databaseName], column);
    }
    return found as Entity;
  });
}

export async function findRow<Entity extends { id: number }>(
  reader: Reader,
  entity: EntityClass<Entity>,
  id: number,
): Promise<Entity | undefined> {
  return (await findRows(reader, entity, 'id = ?', [id]))[0];
}

/** Inserts a row, and returns it with the id that the database gave it, if its table has one. */
export async function insertRow<Entity extends object>(
  transaction: Transaction,
  entity: EntityClass<Entity>,
  values: Omit<Entity, 'id'>,
): Promise<Entity> {
  const { insert, writable, columns } = tableOf(transaction, entity);
  const result: number | { insertId: number } = await transaction.query(insert, stored(transaction, writable, values));
  const id: number = typeof result === 'number' ? result : result.insertId;
  return Object.assign(new entity(), values, writable.length < columns.length && { id });
}

/** Updates the columns whose change is not undefined, and returns the row as it now is. */
export async function updateRow<Entity extends { id: number }>(
  transaction: Transaction,
  entity: EntityClass<Entity>,
  row: Entity,
  changes: Partial<Entity>,
): Promise<Entity> {
  const { name, writable } = tableOf(transaction, entity);
  const changed: ColumnMetadata[] = writable.filter(
    ({ propertyName }) => (changes as RawRow)[propertyName] !== undefined,
  );
  if (changed.length === 0) return row;
  const assignments: string = changed.map(({ databaseName }) => `\`${databaseName}\` = ?`).join(', ');
  await transaction.query(`UPDATE ${name} SET ${assignments} WHERE id = ?`, [
    ...stored(transaction, changed, changes),
    row.id,
  ]);
  const updated: Entity = Object.assign(new entity(), row);
  for (const { propertyName } of changed) (updated as RawRow)[propertyName] = (changes as RawRow)[propertyName];
  return updated;
}

/** Runs an UPDATE or a DELETE, and says how many rows it matched. */
export async function changeRows(transaction: Transaction, sql: string, parameters: unknown[]): Promise<number> {
  // On SQLite a transaction has no runner of its own, and the data source has only one.
  const runner: QueryRunner = transaction.queryRunner ?? transaction.dataSource.createQueryRunner();
  return (await runner.query(sql, parameters, true)).affected!;
}

/** A `?` for each of the values, for `IN (…)`. An empty list matches nothing. */
export function marksFor(values: readonly unknown[]): string {
  return values.map(() => '?').join(', ') || 'NULL';
}

/** A parameter for `LOWER(column) LIKE ? ESCAPE '!'` that finds the text anywhere, wildcards and all. */
export function containing(text: string): string {
  return `%${text.toLowerCase().replace(/[!%_]/g, '!$&')}%`;
}

function stored({ dataSource: { driver } }: Reader, columns: readonly ColumnMetadata[], values: object): unknown[] {
  return columns.map((column): unknown =>
    driver.preparePersistentValue((values as RawRow)[column.propertyName] ?? null, column),
  );
}

function tableOf({ dataSource }: Reader, entity: EntityClass): TableStatements {
  const metadata: EntityMetadata = dataSource.getMetadata(entity);
  return TABLES.get(metadata) ?? TABLES.set(metadata, describe(metadata)).get(metadata)!;
}

function describe({ tableName: name, columns }: EntityMetadata): TableStatements {
  const list = (some: readonly ColumnMetadata[]): string =>
    some.map(({ databaseName }) => `\`${databaseName}\``).join(', ');
  const writable: ColumnMetadata[] = columns.filter(({ isGenerated }) => !isGenerated);
  const select: string = `SELECT ${list(columns)} FROM ${name}`;
  return {
    name,
    columns,
    writable,
    select,
    insert: `INSERT INTO ${name} (${list(writable)}) VALUES (${marksFor(writable)})`,
  };
}
