import { Injectable } from '@nestjs/common';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Database, type Transaction } from '../../platform/database/database.js';
import { findRows, marksFor } from '../../platform/database/rows.js';
import { conflict } from '../../platform/errors/api-error.js';
import { ResourceEntity } from '../../resources/resource.entity.js';
import type { IncomingEvent, RepositoryFacts } from '../connectors/incoming-event.js';
import type { Binding, BindingContent } from './binding.js';

/** Where a binding applies, so that an event finds its bindings without reading the rest. */
@Entity('binding_places')
export class BindingPlaceEntity {
  @PrimaryColumn('integer') namespaceId!: number;
  @PrimaryColumn('varchar') place!: string;
  @Column('integer', { primary: true }) bindingId!: number;
}

// Each ends in a full stop, because MySQL would ignore a trailing space.
const channel = (connectorId: number, id: string): string => `${connectorId} channel ${id}.`;
const direct = (connectorId: number): string => `${connectorId} direct messages.`;
const repository = (connectorId: number, events: string, name: string): string =>
  `${connectorId} ${events} of ${name.toLowerCase()}.`;
const repositoryById = (connectorId: number, events: string, id: string): string =>
  `${connectorId} ${events} with id ${id}.`;
const runtime = (agent: string): string => `runtime of ${agent}.`;

@Injectable()
export class BindingPlaces {
  constructor(private readonly database: Database) {}

  async ofEvent({
    namespaceId,
    connectorId,
    content,
  }: {
    namespaceId: number;
    connectorId: number;
    content: IncomingEvent;
  }): Promise<Binding[]> {
    if (content.repository !== undefined) return this.ofRepository(namespaceId, connectorId, content.repository);
    const listed: Binding[] = await this.at(namespaceId, [channel(connectorId, content.conversation.id)]);
    return listed.length === 0 && content.conversation.isDirect ? this.at(namespaceId, [direct(connectorId)]) : listed;
  }

  async ofRuntime(namespaceId: number, agent: string): Promise<Binding | undefined> {
    return (await this.at(namespaceId, [runtime(agent)]))[0];
  }

  /** A place has one binding, except that a channel may have a gate for each of several agents. */
  async refuseOverlap(binding: BindingContent): Promise<void> {
    const { spec, name } = binding;
    const rival: Binding | undefined = (await this.at(binding.namespaceId, placesOf(binding))).find(
      (other) =>
        other.name !== name &&
        !(spec.use === 'channel' && other.spec.use === 'channel' && other.spec.agent !== spec.agent),
    );
    if (rival === undefined) return;
    const what: string = {
      channel: 'one of these channels',
      shared_bot: 'one of these channels',
      repository: 'these events of this repository',
      runtime: "this agent's runtime",
    }[spec.use];
    throw conflict(`Binding '${rival.name}' already covers ${what}`);
  }

  async store(transaction: Transaction, binding: Binding, before?: Binding): Promise<void> {
    const places: string[] = placesOf(binding);
    // An edit of the rules alone keeps the repository ids that it has learned.
    if (before !== undefined && JSON.stringify(placesOf(before)) === JSON.stringify(places)) return;
    const { id: bindingId, namespaceId } = binding;
    await transaction.delete(BindingPlaceEntity, { bindingId });
    await transaction.insert(
      BindingPlaceEntity,
      places.map((place) => ({ namespaceId, place, bindingId })),
    );
  }

  /** Matched by name, a binding learns the repository's id, and so follows it through a rename. */
  private async ofRepository(
    namespaceId: number,
    connectorId: number,
    { events, name, id }: RepositoryFacts,
  ): Promise<Binding[]> {
    const place: string = repositoryById(connectorId, events, id.slice(0, 100));
    const followers: Binding[] = await this.at(namespaceId, [place]);
    const [named] = await this.at(namespaceId, [repository(connectorId, events, name)]);
    if (named === undefined) return followers.slice(-1);

    if (!followers.some((follower) => follower.id === named.id)) {
      await this.database.write((transaction) =>
        transaction
          .createQueryBuilder()
          .insert()
          .into(BindingPlaceEntity)
          .values({ namespaceId, place, bindingId: named.id })
          .orIgnore()
          .execute(),
      );
    }
    return [named];
  }

  private at(namespaceId: number, places: string[]): Promise<Binding[]> {
    const ids: string = `SELECT binding_id FROM binding_places WHERE namespace_id = ? AND place IN (${marksFor(places)})`;
    return findRows(this.database.read, ResourceEntity, `id IN (${ids}) ORDER BY id`, [
      namespaceId,
      ...places,
    ]) as Promise<Binding[]>;
  }
}

function placesOf({ spec, state: { connectorId = 0 } }: BindingContent): string[] {
  if (spec.use === 'runtime') return [runtime(spec.agent!)];
  if (spec.use === 'repository') return [repository(connectorId, spec.events!, spec.repository!)];
  const channels: string[] = [...new Set(spec.channels)].map((id) => channel(connectorId, id));
  return spec.directMessages ? [...channels, direct(connectorId)] : channels;
}
