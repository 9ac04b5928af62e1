import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { isJsonObject } from '../../platform/json/json-text.js';
import { Flag, Text } from '../../platform/validation/fields.js';
import { TEXT_COLUMN } from '../files/dataset-rows.js';
import type { LabelMapping } from '../files/label-reader.js';

export function ColumnName(description: string): PropertyDecorator {
  return Text({ max: 200, optional: true, description });
}

export function LabelMap(): PropertyDecorator {
  return Text({
    max: 12_000,
    optional: true,
    description: 'What the file\'s words mean, as JSON: `{"ham": "no", "spam": "yes"}`. An empty text means none',
  });
}

export class FileQuery {
  @ColumnName('By default `text`. In JSON it may be a dotted path, such as `data.text`') textColumn: string =
    TEXT_COLUMN;
  @Text({ max: 40, optional: true, description: 'Such as `windows-1252` or `utf-16`. By default UTF-8' })
  encoding?: string;
  @Flag({ optional: true, description: 'Whether a row names the columns. By default that is judged by how it looks' })
  header?: boolean;
}

export class PreviewQuery extends FileQuery {
  @ColumnName('By default `label`. A file without that column is all to be labelled') labelColumn?: string;
}

export class ImportQuery extends PreviewQuery {
  @LabelMap() labelMap?: string;
  @Text({ max: 200, optional: true, description: 'The label that means yes. Every other then means no' })
  yesLabel?: string;
}

export function labelMapIn({ labelMap = '{}' }: { labelMap?: string }): LabelMapping['labelMap'] {
  const map: unknown = parsed(labelMap);
  if (!isJsonObject(map) || Object.values(map).some((meant) => typeof meant === 'object')) {
    const problem: string = 'must be a JSON object from labels to answers, such as {"spam": "yes"}';
    throw new InvalidInput([{ path: ['labelMap'], problem }], 'query');
  }
  return Object.fromEntries(Object.entries(map).map(([written, meant]) => [written, String(meant)]));
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
