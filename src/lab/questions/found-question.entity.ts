import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { Reader } from '../../platform/database/database.js';
import { notFound } from '../../platform/errors/api-error.js';
import type { ModelReferenceDto } from '../../workbench/library/decision.dto.js';

/** The wording of the group that counts the answers which have no group of their own. */
export const OTHER_WORDINGS: string = '';

/** One version of one model, and when it answered a question. Times are in milliseconds. */
export interface Answerer {
  readonly model: ModelReferenceDto;
  readonly version: string | null;
  readonly firstSeenAt: number;
  readonly lastSeenAt: number;
}

/** One wording that an App asks. */
@Entity('found_questions')
export class FoundQuestionEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  @Column('integer') appId!: number;
  @Column('varchar') wording!: string;
  /** What the first call that asked it named it. */
  @Column('varchar') name!: string;
  @Column('datetime') firstSeenAt!: Date;
  @Column('datetime') lastSeenAt!: Date;
  /** The one that it was last saved with. */
  @Column('integer', { nullable: true }) datasetId!: number | null;
  /** In the order in which they first answered. */
  @Column('simple-json') answerers!: readonly Answerer[];
  /** The bucket of each of its latest answers, the newest last. */
  @Column('simple-json') latestBuckets!: readonly number[];
  /** As JSON text. Null for the other wordings. */
  @Column('text', { nullable: true }) question!: string | null;
}

/** How many answers fell in each bucket, by the bucket's index. */
export type BucketCounts = Readonly<Record<number, number>>;

@Entity('question_hours')
export class QuestionHourEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  @Column('integer') questionId!: number;
  @Column('datetime') hour!: Date;
  @Column('integer') answers!: number;
  @Column('simple-json') buckets!: BucketCounts;
}

export async function requireQuestion(reader: Reader, namespaceId: number, id: number): Promise<FoundQuestionEntity> {
  const found: FoundQuestionEntity | null = await reader.findOneBy(FoundQuestionEntity, { id, namespaceId });
  if (found === null) throw notFound('Question not found');
  return found;
}
