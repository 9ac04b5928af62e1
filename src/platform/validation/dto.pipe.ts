import type { ArgumentMetadata, PipeTransform, Type } from '@nestjs/common';
import type { JsonObject } from '../json/json-text.js';
import { parseDto, parseQuery, type UnknownFields } from './parse-dto.js';

/**
 * Turns a body into the DTO that its parameter declares, checked by class-validator. It stands in for Nest's
 * `ValidationPipe`, which drops keys such as `constructor` from free-form values.
 */
export class DtoPipe implements PipeTransform<unknown, Promise<object>> {
  constructor(private readonly unknownFields: UnknownFields = 'refuse') {}

  async transform(body: unknown, { metatype }: ArgumentMetadata): Promise<object> {
    return parseDto(metatype as Type<object>, await body, this.unknownFields);
  }
}

/** The same for a query string, whose numbers and flags arrive as text. */
export class QueryPipe implements PipeTransform<JsonObject, object> {
  transform(query: JsonObject, { metatype }: ArgumentMetadata): object {
    return parseQuery(metatype as Type<object>, query);
  }
}
