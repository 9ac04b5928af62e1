import type { Question } from '../../gateway/decisions/question.js';
import { type FieldPath, InvalidInput } from '../../platform/errors/invalid-input.js';
import { objectOrEmpty } from '../../platform/json/json-text.js';
import { NO, YES } from '../statistics/prediction.js';
import { numberIn } from './numbers.js';
import { folded, listed } from './table.js';

/** With the words that spreadsheets in other languages write for TRUE and FALSE. */
const YES_WORDS: readonly string[] = 'yes true y t ja wahr oui vrai sí verdadero vero verdadeiro waar 是'.split(' ');
const NO_WORDS: readonly string[] = 'no false n f nein falsch non faux falso nee onwaar 否'.split(' ');

/** Turns a label as someone wrote it into one of a question's answers. */
export class Labels {
  /** Null marks a spelling that two answers share. */
  private readonly bySpelling: Map<string, string | null> = new Map();

  private constructor(
    private readonly spellings: ReadonlyMap<string, readonly string[]>,
    /** Completes "it must be". */
    readonly expectation: string,
  ) {
    for (const [answer, others] of spellings) {
      for (const spelling of [answer, ...others].map(folded)) {
        const owner: string | null | undefined = this.bySpelling.get(spelling);
        this.bySpelling.set(spelling, owner === undefined || owner === answer ? answer : null);
      }
    }
  }

  /** As they are stored. */
  get values(): string[] {
    return [...this.spellings.keys()];
  }

  static yesNo(): Labels {
    const spellings: Map<string, string[]> = new Map([
      [YES, ['1', ...YES_WORDS]],
      [NO, ['0', ...NO_WORDS]],
    ]);
    return new Labels(spellings, 'yes or no (or true, false, 1 or 0)');
  }

  static options(options: readonly string[]): Labels {
    return new Labels(new Map(options.map((option) => [option, []])), `one of ${listed(options)}`);
  }

  static of(question: Question): Labels {
    if (question.type === 'noul') return Labels.yesNo();
    if (question.type === 'choice') return Labels.options([...question.criteria.keys()]);
    const levels: [string, string[]][] = question.criteria.map(({ value }, level) => [
      String(level),
      [value, objectOrEmpty(value).description].filter((name) => typeof name === 'string'),
    ]);
    return new Labels(new Map(levels), `a level from 0 to ${levels.length - 1}, or a level's description`);
  }

  find(written: string): string | undefined {
    if (this.spellings.has(written.trim())) return written.trim();
    // A spreadsheet may have turned 1 into 1.0 or 1,00.
    return (
      this.bySpelling.get(folded(written)) ?? this.bySpelling.get(String(numberIn(written) ?? written)) ?? undefined
    );
  }

  requireField(given: unknown, path: FieldPath): string {
    const answer: string | undefined = typeof given === 'object' ? undefined : this.find(`${given as string}`);
    if (answer === undefined) throw InvalidInput.at(path, `must be ${this.expectation}`);
    return answer;
  }
}
