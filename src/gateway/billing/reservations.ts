import { randomInt } from 'node:crypto';
import { type BeforeApplicationShutdown, Injectable, Logger, type OnApplicationBootstrap } from '@nestjs/common';
import { In, LessThan } from 'typeorm';
import { Database } from '../../platform/database/database.js';
import type { ApiError } from '../../platform/errors/api-error.js';
import { describeFault } from '../../platform/errors/describe-fault.js';
import { isDatabaseOutage } from '../../platform/errors/outage.js';
import { Settings } from '../../platform/settings/settings.js';
import type { Reservation, Settlement } from './ledger-store.js';
import { LedgerWriter } from './ledger-writer.js';
import { ReservationEntity } from './ledger.entity.js';

/** How often this process looks after its own reservations, which costs no statement unless one needs it. */
const TICK_MS: number = 2000;
/** It looks for lost ones on one tick in so many. */
const TICKS_TO_A_SWEEP: number = 8;
/** How long after its deadline a call counts as lost, and how long before that a longer one is renewed. */
const GRACE_MS: number = 5000;
const SWEEP_BATCH: number = 500;

/** The money that calls under way have set aside. If a server dies, another charges its calls their estimates. */
@Injectable()
export class Reservations implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly logger: Logger = new Logger('billing');
  /** When each of this process's calls would be taken for lost, by id. */
  private readonly expiries: Map<number, number> = new Map();
  /** Calls that ended while the database was out of reach. */
  private readonly unsettled: Set<Settlement> = new Set();
  /** Each process counts from a place of its own, so that many rows go in at once with no ids to read back. */
  private nextId: number = randomInt(2 ** 40, 2 ** 48);
  private timer: NodeJS.Timeout | undefined;
  private ticking: Promise<void> | undefined;

  constructor(
    private readonly database: Database,
    private readonly ledger: LedgerWriter,
    private readonly settings: Settings,
  ) {}

  /** It throws if the balance or the App's budget does not cover it. */
  async open(wanted: Omit<Reservation, 'id' | 'expiresAt'>): Promise<Reservation> {
    const reservation: Reservation = { id: this.nextId++, expiresAt: this.nextExpiry(), ...wanted };
    const refusal: ApiError | undefined = await this.ledger.reserve(reservation).catch((error: unknown) => {
      // A commit whose reply was lost may have been made.
      this.unsettled.add({ reservation, costNanos: 0, isEstimated: false });
      throw error;
    });
    if (refusal !== undefined) throw refusal;
    this.expiries.set(reservation.id, reservation.expiresAt.getTime());
    return reservation;
  }

  /** It never throws: the caller still gets the answer, and the next tick tries again. */
  async settle(settlement: Settlement): Promise<void> {
    this.expiries.delete(settlement.reservation.id);
    try {
      await this.ledger.settle(settlement);
    } catch (error: unknown) {
      this.unsettled.add(settlement);
      this.report(error);
    }
  }

  onApplicationBootstrap(): void {
    let ticks: number = 0;
    const tick = (): void => {
      this.ticking ??= this.tick(ticks++ % TICKS_TO_A_SWEEP === 0)
        .catch((error: unknown) => this.report(error))
        .finally(() => (this.ticking = undefined));
    };
    this.timer = setInterval(tick, TICK_MS).unref();
    tick();
  }

  async beforeApplicationShutdown(): Promise<void> {
    clearInterval(this.timer);
    await this.ticking;
  }

  /** Renews the reservations of calls that outlast the usual deadline, as a chat may, and then charges the lost ones. */
  async tick(sweeps: boolean): Promise<void> {
    await this.settleAgain();
    await this.renew();
    if (sweeps) await this.settleLost(new Date());
  }

  /** A server that died during a call cannot say how it ended. The provider has most likely billed it. */
  async settleLost(now: Date): Promise<void> {
    // After an outage, the replicas that know how their calls ended go first.
    if (now.getTime() - this.database.lastOutageAt < 2 * GRACE_MS) return;
    let lost: ReservationEntity[];
    do {
      lost = await this.database.read.find(ReservationEntity, {
        where: { expiresAt: LessThan(now) },
        take: SWEEP_BATCH,
      });
      await Promise.all(
        lost.map((reservation) =>
          this.ledger.settle({
            reservation,
            costNanos: reservation.estimateNanos,
            isEstimated: true,
            call: { failed: true, outcome: { error: 'server_lost' } },
          }),
        ),
      );
    } while (lost.length === SWEEP_BATCH);
  }

  private async settleAgain(): Promise<void> {
    for (const settlement of this.unsettled) {
      // Any other fault is not tried a third time, and leaves the reservation to be found as lost.
      await this.ledger.settle(settlement).catch((error: unknown) => {
        if (isDatabaseOutage(error)) throw error;
      });
      this.unsettled.delete(settlement);
    }
  }

  private async renew(): Promise<void> {
    const soon: number = Date.now() + GRACE_MS;
    const ids: number[] = [...this.expiries].flatMap(([id, expiry]) => (expiry < soon ? id : []));
    if (ids.length === 0) return;
    const expiresAt: Date = this.nextExpiry();
    await this.database.write(
      (transaction) => transaction.update(ReservationEntity, { id: In(ids) }, { expiresAt }),
      'unsynced',
    );
    for (const id of ids) if (this.expiries.has(id)) this.expiries.set(id, expiresAt.getTime());
  }

  private nextExpiry(): Date {
    return new Date(Date.now() + this.settings.VERDICT_DECISION_TIMEOUT_MS + GRACE_MS);
  }

  private report(error: unknown): void {
    this.logger.warn({ msg: 'a reservation was not settled, and will be later', fault: describeFault(error) });
  }
}
