import { Injectable } from '@nestjs/common';
import type { Gauge } from 'prom-client';
import { IsNull, Not } from 'typeorm';
import { Database } from '../../platform/database/database.js';
import { withDeadline } from '../../platform/deadline.js';
import { Metrics } from '../../platform/metrics/metrics.js';
import { JobEntity } from '../../platform/queue/job.entity.js';
import { DELIVERY_QUEUE, DeliveryEntity } from '../../traffic/deliver/delivery.entity.js';
import { WAITS_FOR, type WaitsFor } from '../../traffic/judge/holds/hold.dto.js';
import { HoldEntity } from '../../traffic/judge/holds/hold.entity.js';

/** Well inside the ten seconds that Prometheus waits. */
const READ_TIMEOUT_MS: number = 2000;

interface QueueDepth {
  readonly queue: string;
  readonly depth: number;
  readonly oldestSubjectId: number;
}

interface BacklogSizes {
  readonly queues: readonly QueueDepth[];
  readonly held: Readonly<Record<WaitsFor, number>>;
  readonly deadLetters: number;
  readonly oldestDeliveryAt?: Date;
}

/** The work that is still to be done. It is read from the database, so every replica reports the same. */
@Injectable()
export class Backlog {
  private readonly up: Gauge;
  private readonly depth: Gauge;
  private readonly oldestDelivery: Gauge;
  private readonly held: Gauge;
  private readonly deadLetters: Gauge;
  private readonly queuesSeen: Set<string> = new Set(['events', DELIVERY_QUEUE]);

  constructor(
    private readonly database: Database,
    metrics: Metrics,
  ) {
    this.up = metrics.gauge('verdict_database_up', 'Whether the database answered this scrape');
    this.depth = metrics.gauge('verdict_queue_depth', 'Jobs that are waiting or running', undefined, ['queue']);
    this.held = metrics.gauge('verdict_held_events', 'Events that bindings hold', undefined, ['waits_for']);
    this.deadLetters = metrics.gauge('verdict_dead_letters', 'Deliveries that wait to be resent or dismissed');
    this.oldestDelivery = metrics.gauge(
      'verdict_oldest_delivery_age_seconds',
      'The age of the oldest pending delivery',
    );
  }

  /** While the database is down the gauges keep their last values, and the rest of the scrape is still served. */
  async measure(): Promise<void> {
    const reading: BacklogSizes | undefined = await withDeadline(
      { ms: READ_TIMEOUT_MS, onTimeout: () => new Error() },
      () => this.read(),
    ).catch(() => undefined);
    this.up.set(reading === undefined ? 0 : 1);
    if (reading === undefined) return;

    for (const queue of this.queuesSeen) this.depth.set({ queue }, 0);
    for (const { queue, depth } of reading.queues) {
      this.queuesSeen.add(queue);
      this.depth.set({ queue }, depth);
    }
    for (const waitsFor of WAITS_FOR) this.held.set({ waits_for: waitsFor }, reading.held[waitsFor]);
    this.deadLetters.set(reading.deadLetters);
    this.oldestDelivery.set(reading.oldestDeliveryAt ? (Date.now() - reading.oldestDeliveryAt.getTime()) / 1000 : 0);
  }

  private async read(): Promise<BacklogSizes> {
    const queues: QueueDepth[] = await this.database.read
      .createQueryBuilder(JobEntity, 'job')
      .select(['job.queue AS queue', 'COUNT(*) AS depth', 'MIN(job.subjectId) AS oldestSubjectId'])
      .groupBy('job.queue')
      .getRawMany();
    const id: number | undefined = queues.find(({ queue }) => queue === DELIVERY_QUEUE)?.oldestSubjectId;
    const { read } = this.database;
    const oldest: DeliveryEntity | null =
      id === undefined
        ? null
        : await read.findOne(DeliveryEntity, { select: { id: true, createdAt: true }, where: { id } });
    return {
      queues,
      held: {
        repair: await read.countBy(HoldEntity, { state: Not('for_person') }),
        person: await read.countBy(HoldEntity, { state: 'for_person' }),
      },
      // Naming the time lets its index do the work.
      deadLetters: await read.countBy(DeliveryEntity, { settledAt: IsNull(), status: 'dead' }),
      oldestDeliveryAt: oldest?.createdAt,
    };
  }
}
