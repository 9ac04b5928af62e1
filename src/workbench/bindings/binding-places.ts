import { Injectable } from '@nestjs/common';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Database, type Transaction } from '../../platform/database/database.js';
import { findRows, marksFor } from '../../platform/database/rows.js';
import { conflict } from '../../platform/errors/api-error.js';
import { ResourceEntity } from '../../resources/resource.entity.js';
import type { IncomingEvent, RepositoryFacts } from '../connectors/incoming-event.js';
import type { Binding, BindingContent } from './binding.js';
import type { BindingUse } from './uses/binding-use.js';
import { channelPlace, directPlace, repositoryIdPlace, repositoryPlace, runtimePlace } from './uses/places.js';
import { strategyOf } from './uses/uses.js';

/** GitLab nests groups 20 deep. */
const MAX_GROUP_DEPTH: number = 22;

/** Where a binding applies, so that an event finds its bindings without reading the rest. */
@Entity('binding_places')
export class BindingPlaceEntity {
  @PrimaryColumn('integer') namespaceId!: number;
  @PrimaryColumn('varchar') place!: string;
  @Column('integer', { primary: true }) bindingId!: number;
}

/** The bindings that cover an event. */
export interface Coverage {
  readonly bindings: readonly Binding[];
  /** Matched by name, a binding learns the repository's id, and so follows it through a rename. */
  readonly learned?: BindingPlaceEntity;
}

@Injectable()
export class BindingPlaces {
  constructor(private readonly database: Database) {}

  async ofEvent(
    namespaceId: number,
    connectorId: number,
    { repository, conversation }: IncomingEvent,
  ): Promise<Coverage> {
    if (repository !== undefined) return this.ofRepository(namespaceId, connectorId, repository);
    const listed: Binding[] = await this.at(namespaceId, [channelPlace(connectorId, conversation.id)]);
    const isUnlistedDirect: boolean = listed.length === 0 && conversation.isDirect === true;
    return { bindings: isUnlistedDirect ? await this.at(namespaceId, [directPlace(connectorId)]) : listed };
  }

  ofRuntimes(namespaceId: number, agents: readonly string[]): Promise<Binding[]> {
    return this.at(namespaceId, agents.map(runtimePlace));
  }

  async refuseOverlap(binding: BindingContent): Promise<void> {
    const { spec, name } = binding;
    const use: BindingUse = strategyOf(spec);
    const rival: Binding | undefined = (await this.at(binding.namespaceId, placesOf(binding))).find(
      (other) => other.name !== name && !use.sharesPlaceWith?.(spec, other.spec),
    );
    if (rival !== undefined)
      throw conflict(`Binding '${rival.name}' already covers ${use.placeInWords}`, 'place_taken');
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

  async learn(transaction: Transaction, place: BindingPlaceEntity): Promise<void> {
    if (!(await transaction.existsBy(ResourceEntity, { id: place.bindingId }))) return;
    await transaction.createQueryBuilder().insert().into(BindingPlaceEntity).values(place).orIgnore().execute();
  }

  /** The binding that names the repository comes first, then one that follows its id, then the nearest `owner/*`. */
  private async ofRepository(
    namespaceId: number,
    connectorId: number,
    { events, name, id }: RepositoryFacts,
  ): Promise<Coverage> {
    const place: string = repositoryIdPlace(connectorId, events, id);
    const followers: Binding[] = await this.at(namespaceId, [place]);
    const owners: string[] = name
      .split('/', MAX_GROUP_DEPTH)
      .map((_part, depth, parts) => [...parts.slice(0, depth), '*'].join('/'));
    const matching: Binding[] = await this.at(
      namespaceId,
      [name, ...owners.slice(1)].map((each) => repositoryPlace(connectorId, events, each)),
    );

    const named: Binding | undefined = matching.find(
      ({ spec }) => spec.repository!.toLowerCase() === name.toLowerCase(),
    );
    if (named !== undefined) {
      const isKnown: boolean = followers.some((follower) => follower.id === named.id);
      return { bindings: [named], learned: isKnown ? undefined : { namespaceId, place, bindingId: named.id } };
    }
    const nearestLast: Binding[] = matching.sort(
      (one, other) => one.spec.repository!.length - other.spec.repository!.length,
    );
    return { bindings: [...nearestLast, ...followers].slice(-1) };
  }

  /** Written out, since every event makes this read twice. */
  private at(namespaceId: number, places: string[]): Promise<Binding[]> {
    const ids: string = `SELECT binding_id FROM binding_places WHERE namespace_id = ? AND place IN (${marksFor(places)})`;
    return findRows(this.database.read, ResourceEntity, `id IN (${ids}) ORDER BY id`, [
      namespaceId,
      ...places,
    ]) as Promise<Binding[]>;
  }
}

function placesOf({ spec, state: { connectorId = 0 } }: BindingContent): string[] {
  return strategyOf(spec).places(spec, connectorId);
}
