import { JsonText } from '../../platform/json/json-text.js';
import { MAX_TEXT_LENGTH, tidied } from '../files/dataset-rows.js';
import { textOf } from './examples.js';

/** What people read of a state that a model was sent. */
export function rowTextOf(state: string): string {
  return (
    tidied(textOf(JsonText.parse(state)).slice(0, MAX_TEXT_LENGTH)) || state.slice(0, MAX_TEXT_LENGTH).toWellFormed()
  );
}
