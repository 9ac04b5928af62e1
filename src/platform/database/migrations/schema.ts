import { type QueryRunner, Table, type TableColumnOptions, type TableForeignKeyOptions, TableIndex } from 'typeorm';

// Released migrations depend on what this builds: add to it, and change nothing.

type Columns = Record<string, Column>;

interface Column extends Omit<TableColumnOptions, 'name'> {
  readonly references?: { readonly table: string; readonly onDelete: 'RESTRICT' | 'CASCADE' };
}

interface Keys {
  readonly primary?: string[];
  readonly unique?: string[][];
  readonly indexes?: string[][];
}

/** Describes a table once, for SQLite and for MySQL. */
export class Schema {
  private readonly mysql: boolean;

  constructor(private readonly runner: QueryRunner) {
    this.mysql = runner.dataSource.options.type === 'mysql';
  }

  /** Never reused, even after a delete. */
  id(): Column {
    return { ...this.whole(), isPrimary: true, isGenerated: true, generationStrategy: 'increment' };
  }

  reference(table: string, onDelete: 'RESTRICT' | 'CASCADE' = 'RESTRICT'): Column {
    return { ...this.whole(), references: { table, onDelete } };
  }

  whole(): Column {
    return { type: this.mysql ? 'bigint' : 'integer' };
  }

  decimal(): Column {
    return { type: 'double' };
  }

  flag(): Column {
    return { type: this.mysql ? 'tinyint' : 'boolean' };
  }

  time(): Column {
    return this.mysql ? { type: 'datetime', precision: 3 } : { type: 'datetime' };
  }

  text(length: number): Column {
    return { type: 'varchar', length: String(length), ...this.exactUnicode() };
  }

  /** Up to 16 MiB. MySQL's own `json` type would reorder keys. */
  longText(): Column {
    return { type: this.mysql ? 'mediumtext' : 'text', ...this.exactUnicode() };
  }

  nullable(column: Column): Column {
    return { ...column, isNullable: true };
  }

  /** MySQL cannot roll a table back, so a migration that was interrupted must be able to pass over those it made. */
  async createTable(
    name: string,
    columns: Columns,
    { primary = [], unique = [], indexes = [] }: Keys = {},
  ): Promise<void> {
    const table: Table = new Table({
      name,
      columns: Object.entries(columns).map(([column, options]) => ({
        name: column,
        isPrimary: primary.includes(column),
        ...options,
      })),
      foreignKeys: foreignKeys(columns),
      indices: [
        ...unique.map((columnNames) => ({ columnNames, isUnique: true })),
        ...indexes.map((columnNames) => ({ columnNames })),
      ],
    });
    await this.runner.createTable(table, true);
  }

  /** Passes over a column that is there, as `createTable` does. `initial` is SQL for what the stored rows get. */
  async addColumn(table: string, name: string, column: Column, initial?: string): Promise<void> {
    if (await this.runner.hasColumn(table, name)) return;
    // TypeORM's own way copies the whole table on SQLite.
    const { type, length, precision, charset, collation, isNullable } = column;
    const size: string = (length ?? precision) === undefined ? '' : `(${length ?? precision})`;
    const text: string = charset === undefined ? '' : ` CHARACTER SET ${charset} COLLATE ${collation}`;
    const rule: string = `${isNullable ? '' : ' NOT NULL'}${initial === undefined ? '' : ` DEFAULT ${initial}`}`;
    await this.runner.query(`ALTER TABLE ${table} ADD COLUMN ${name} ${type}${size}${text}${rule}`);
  }

  async addIndex(table: string, columnNames: string[], isUnique: boolean = false): Promise<void> {
    const { indices } = (await this.runner.getTable(table))!;
    const name: string = `${table}_by_${columnNames.join('_')}`.slice(0, 64);
    if (indices.some((index) => index.name === name)) return;
    await this.runner.createIndex(table, new TableIndex({ name, columnNames, isUnique }));
  }

  async dropColumn(table: string, name: string): Promise<void> {
    if (await this.runner.hasColumn(table, name)) await this.runner.query(`ALTER TABLE ${table} DROP COLUMN ${name}`);
  }

  async dropIndex(table: string, columnNames: string[]): Promise<void> {
    const { indices } = (await this.runner.getTable(table))!;
    // SQLite's driver lists an index's columns in the table's order.
    const sorted = (names: string[]): string => names.toSorted().join();
    const index: TableIndex | undefined = indices.find((each) => sorted(each.columnNames) === sorted(columnNames));
    if (index !== undefined) await this.runner.dropIndex(table, index);
  }

  async dropTables(...names: string[]): Promise<void> {
    for (const name of names) await this.runner.query(`DROP TABLE ${name}`);
  }

  /** MySQL's default collations would match `Alice` to `alice` and `Álice`, which SQLite does not. */
  private exactUnicode(): Partial<Column> {
    return this.mysql ? { charset: 'utf8mb4', collation: 'utf8mb4_bin' } : {};
  }
}

function foreignKeys(columns: Columns): TableForeignKeyOptions[] {
  return Object.entries(columns).flatMap(([column, { references }]) =>
    references === undefined
      ? []
      : {
          columnNames: [column],
          referencedTableName: references.table,
          referencedColumnNames: ['id'],
          onDelete: references.onDelete,
        },
  );
}
