import { Readable } from 'node:stream';
import { applyDecorators, HttpCode, HttpStatus, StreamableFile } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBody, ApiConsumes, ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { VerdictRouteConfig } from '../platform/http/api-controller.js';
import { requestParameter } from '../platform/http/parameters.js';
import { readBody } from '../platform/http/request-body.js';
import type { JsonObject } from '../platform/json/json-text.js';
import { OneOf } from '../platform/validation/fields.js';
import { toCsv } from './files/delimited.js';
import { MAX_FILE_BYTES } from './files/table.js';

const MEDIA_TYPES: Readonly<Record<ExportQuery['format'], string>> = { csv: 'text/csv', jsonl: 'application/jsonl' };
/** Without it, Excel reads UTF-8 as a legacy encoding. */
const BYTE_ORDER_MARK: string = '\uFEFF';

/** Reads the file when called, so that nobody's upload is held in memory before their role is checked. */
export type Upload = () => Promise<Buffer>;

export interface Export {
  readonly name: string;
  readonly columns: readonly string[];
  /** What a row holds beyond the columns is left out. */
  readonly pages: AsyncIterable<JsonObject[]>;
}

export class ExportQuery {
  @OneOf(Object.keys(MEDIA_TYPES), { optional: true }) format: 'csv' | 'jsonl' = 'csv';
}

export function UploadedBody(): ParameterDecorator {
  return requestParameter(
    ({ raw }): Upload =>
      () =>
        readBody(raw, MAX_FILE_BYTES),
    ApiConsumes('application/octet-stream'),
    ApiBody({ description: 'A CSV, TSV, XLSX, JSON or JSONL file', schema: { type: 'string', format: 'binary' } }),
  );
}

/** Like `Operation`, for a route that answers with a file. */
export function Download(summary: string): MethodDecorator {
  const content: Record<string, object> = Object.fromEntries(
    Object.values(MEDIA_TYPES).map((type) => [type, { schema: { type: 'string' } }]),
  );
  return applyDecorators(
    RouteConfig({ verdict: true } satisfies VerdictRouteConfig),
    HttpCode(HttpStatus.OK),
    ApiOperation({ summary }),
    ApiResponse({ status: HttpStatus.OK, description: summary, content }),
  );
}

export function download(file: Export, { format }: ExportQuery): StreamableFile {
  return new StreamableFile(Readable.from(format === 'csv' ? csvOf(file) : jsonLinesOf(file), { objectMode: false }), {
    type: `${MEDIA_TYPES[format]}; charset=utf-8`,
    disposition: `attachment; filename="${file.name.replace(/[^\w.-]+/g, '_')}.${format}"`,
  });
}

async function* csvOf({ columns, pages }: Export): AsyncGenerator<string> {
  yield BYTE_ORDER_MARK + toCsv([columns]);
  for await (const rows of pages) yield toCsv(rows.map((row) => columns.map((name) => row[name])));
}

async function* jsonLinesOf({ columns, pages }: Export): AsyncGenerator<string> {
  const lineOf = (row: JsonObject): string =>
    `${JSON.stringify(Object.fromEntries(columns.map((name) => [name, row[name] ?? undefined])))}\n`;
  for await (const rows of pages) yield rows.map(lineOf).join('');
}
