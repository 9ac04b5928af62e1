import { Injectable } from '@nestjs/common';
import type { Gauge } from 'prom-client';
import { Database } from '../../platform/database/database.js';
import { withDeadline } from '../../platform/deadline.js';
import { Metrics } from '../../platform/metrics/metrics.js';
import { DELIVERY_QUEUE, DeliveryEntity } from '../../traffic/deliver/delivery.entity.js';

/** Well inside the ten seconds that Prometheus waits. */
const READ_TIMEOUT_MS: number = 2000;

interface Queue {
  readonly queue: string;
  readonly depth: number;
  readonly oldestSubjectId: number;
}

interface Reading {
  readonly queues: readonly Queue[];
  readonly oldestDeliveryAt?: Date;
}

/** The work that is still to be done. It is read from the database, so every replica reports the same. */
@Injectable()
export class Backlog {
  private readonly up: Gauge;
  private readonly depth: Gauge;
  private readonly oldestDelivery: Gauge;
  private readonly queuesSeen: Set<string> = new Set(['events', DELIVERY_QUEUE]);

  constructor(
    private readonly database: Database,
    metrics: Metrics,
  ) {
    this.up = metrics.gauge('verdict_database_up', 'Whether the database answered this scrape');
    this.depth = metrics.gauge('verdict_queue_depth', 'Jobs that are waiting or running', undefined, ['queue']);
    this.oldestDelivery = metrics.gauge(
      'verdict_oldest_delivery_age_seconds',
      'The age of the oldest pending delivery',
    );
  }

  /** While the database is down the last reading stands, and the rest of the scrape is still served. */
  async measure(): Promise<void> {
    const reading: Reading | undefined = await withDeadline({ ms: READ_TIMEOUT_MS, onTimeout: () => new Error() }, () =>
      this.read(),
    ).catch(() => undefined);
    this.up.set(reading === undefined ? 0 : 1);
    if (reading === undefined) return;

    for (const queue of this.queuesSeen) this.depth.set({ queue }, 0);
    for (const { queue, depth } of reading.queues) {
      this.queuesSeen.add(queue);
      this.depth.set({ queue }, depth);
    }
    this.oldestDelivery.set(reading.oldestDeliveryAt ? (Date.now() - reading.oldestDeliveryAt.getTime()) / 1000 : 0);
  }

  private async read(): Promise<Reading> {
    const queues: Queue[] = await this.database.query(
      'SELECT queue, COUNT(*) AS depth, MIN(subject_id) AS oldestSubjectId FROM jobs GROUP BY queue',
    );
    const id: number | undefined = queues.find(({ queue }) => queue === DELIVERY_QUEUE)?.oldestSubjectId;
    if (id === undefined) return { queues };
    const oldest: DeliveryEntity | null = await this.database.read.findOne(DeliveryEntity, {
      select: { id: true, createdAt: true },
      where: { id },
    });
    return { queues, oldestDeliveryAt: oldest?.createdAt };
  }
}
