import { Injectable } from '@nestjs/common';
import { In, MoreThan } from 'typeorm';
import { audit, changedFields, type AuditSubject } from '../../platform/audit/audit.js';
import { Database, isDuplicateKey, type Reader, type Transaction } from '../../platform/database/database.js';
import { badRequest, forbidden, notFound } from '../../platform/errors/api-error.js';
import { Extensions } from '../../platform/extensions.js';
import { type Page, pageOf, type PageQuery } from '../../platform/validation/paging.js';
import type { SaveOptions } from '../../platform/validation/save-options.js';
import { createNamespace, lockNamespace } from './namespace.entity.js';
import { type Namespace, NamespacesService } from './namespaces.service.js';
import { requireActive } from './owners.js';
import { type Action, LOWEST_ROLE, roleAllows, type TeamRole } from './roles.js';
import { TEAM_CONTENTS } from './team-contents.js';
import { TeamAncestorEntity, TeamEntity, TeamMemberEntity } from './team.entity.js';
import type { User } from './user.entity.js';

const MAX_OWNED_TEAMS: number = 1000;

type TeamDetails = Pick<TeamEntity, 'displayName' | 'description' | 'visibility' | 'level'>;

export interface TeamView {
  readonly team: TeamEntity;
  readonly role: TeamRole;
  readonly memberCount: number;
}

@Injectable()
export class TeamsService {
  constructor(
    private readonly database: Database,
    private readonly namespaces: NamespacesService,
    private readonly extensions: Extensions,
  ) {}

  /** Newest first. */
  async listOwn(user: User, query: PageQuery): Promise<Page<TeamView>> {
    const own: Namespace[] = await this.namespaces.teamsOf(user);
    const { total, items } = pageOf(
      own.toSorted((a, b) => b.id - a.id),
      query,
    );
    const roles: Map<number, TeamRole> = new Map(items.map(({ id, role }) => [id, role]));
    const teams: TeamEntity[] = await this.database.read.find(TeamEntity, {
      where: { id: In([...roles.keys()]) },
      order: { id: 'DESC' },
    });
    return { total, items: await Promise.all(teams.map((team) => this.view(team, roles.get(team.id)!))) };
  }

  async get(user: User, name: string): Promise<TeamView> {
    const { team, role } = await this.require(this.database.read, user, name, 'use');
    return this.view(team, role);
  }

  exists(name: string): Promise<boolean> {
    return this.database.read.existsBy(TeamEntity, { name });
  }

  async create(user: User, name: string, given: Partial<TeamDetails>): Promise<TeamView> {
    const { displayName = null, description = '', visibility = 'private', level = 'group' } = given;
    const details: TeamDetails = { displayName, description, visibility, level };
    try {
      const team: TeamEntity = await this.database.write((transaction) =>
        this.insert(transaction, user, name, details),
      );
      return { team, role: 'Owner', memberCount: 1 };
    } catch (error: unknown) {
      throw isDuplicateKey(error) ? badRequest(`Group '${name}' already exists`, 'name_taken') : error;
    }
  }

  async update(user: User, name: string, changes: Partial<TeamDetails>): Promise<TeamView> {
    const updated: TeamEntity = await this.change(user, name, 'administer', async (transaction, team) => {
      await transaction.update(TeamEntity, team.id, { ...changes, updatedAt: new Date() });
      const after: TeamEntity = await transaction.findOneByOrFail(TeamEntity, { id: team.id });
      const changed: string[] = changedFields(team, { ...after, updatedAt: team.updatedAt });
      await audit(transaction, user, 'updated', subjectOf(team), { changed });
      return after;
    });
    return this.view(updated, 'Owner');
  }

  delete(user: User, name: string, options: SaveOptions): Promise<void> {
    return this.change(
      user,
      name,
      'administer',
      async (transaction, { id }) => {
        const held: string[] = [];
        for (const content of this.extensions.of(TEAM_CONTENTS)) {
          if (await content.isHeldIn(transaction, id)) held.push(content.contentName);
        }
        if (await transaction.existsBy(TeamAncestorEntity, { ancestorId: id, distance: MoreThan(0) }))
          held.push('subgroups');
        if (held.length > 0)
          throw badRequest(`Group '${name}' cannot be deleted while it has ${held.join(', ')}`, 'team_not_empty');
        await transaction.delete(TeamEntity, id);
        await audit(transaction, user, 'deleted', subjectOf({ id, name }));
      },
      options,
    );
  }

  /** Changes a team or its members, under its lock. */
  change<Result>(
    user: User,
    name: string,
    action: Action,
    work: (transaction: Transaction, team: TeamEntity) => Promise<Result>,
    { dryRun }: SaveOptions = { dryRun: false },
  ): Promise<Result> {
    return this.database[dryRun ? 'rehearse' : 'write'](async (transaction) =>
      work(transaction, await this.lock(transaction, user, name, action)),
    );
  }

  private async lock(transaction: Transaction, user: User, name: string, action: Action): Promise<TeamEntity> {
    await lockNamespace(transaction, (await this.require(transaction, user, name, action)).team.id);
    return (await this.require(transaction, user, name, action)).team;
  }

  private async require(
    reader: Reader,
    user: User,
    name: string,
    action: Action,
  ): Promise<Omit<TeamView, 'memberCount'>> {
    const team: TeamEntity | null = await reader.findOneBy(TeamEntity, { name });
    if (team?.name !== name) throw notFound('Group not found');
    const role: TeamRole | undefined = (await this.namespaces.findById(user, team.id, reader))?.role;
    if (role === undefined) throw forbidden(`You are not a member of '${name}'`, 'not_a_member');
    if (!roleAllows(role, action))
      throw forbidden(`This needs the ${LOWEST_ROLE[action]} role in '${name}'`, 'role_too_low');
    return { team, role };
  }

  private async insert(transaction: Transaction, user: User, name: string, details: TeamDetails): Promise<TeamEntity> {
    await requireActive(transaction, user.id);
    if ((await transaction.countBy(TeamEntity, { ownerUserId: user.id })) >= MAX_OWNED_TEAMS) {
      throw badRequest(`One user may own at most ${MAX_OWNED_TEAMS} groups`);
    }
    const above: TeamAncestorEntity[] = await this.ancestorsFor(transaction, user, name);
    const id: number = await createNamespace(transaction, 'group');
    const times: Pick<TeamEntity, 'createdAt' | 'updatedAt'> = { createdAt: new Date(), updatedAt: new Date() };
    const team: TeamEntity = { id, name, ...details, ownerUserId: user.id, ...times };

    await transaction.insert(TeamEntity, team);
    await transaction.insert(TeamAncestorEntity, [
      { teamId: id, ancestorId: id, distance: 0 },
      ...above.map(({ ancestorId, distance }) => ({ teamId: id, ancestorId, distance: distance + 1 })),
    ]);
    await transaction.insert(TeamMemberEntity, {
      teamId: id,
      userId: user.id,
      role: 'Owner',
      invitedByUserId: null,
      ...times,
    });
    await audit(transaction, user, 'created', subjectOf(team));
    return team;
  }

  private async ancestorsFor(transaction: Transaction, user: User, name: string): Promise<TeamAncestorEntity[]> {
    if (!name.includes('/')) return [];
    const parentName: string = name.slice(0, name.lastIndexOf('/'));
    if (!(await transaction.existsBy(TeamEntity, { name: parentName }))) {
      throw badRequest(`Parent group '${parentName}' does not exist`, 'no_parent_team');
    }
    const parent: TeamEntity = await this.lock(transaction, user, parentName, 'create');
    return transaction.findBy(TeamAncestorEntity, { teamId: parent.id });
  }

  private async view(team: TeamEntity, role: TeamRole): Promise<TeamView> {
    return { team, role, memberCount: await this.database.read.countBy(TeamMemberEntity, { teamId: team.id }) };
  }
}

function subjectOf({ id, name }: Pick<TeamEntity, 'id' | 'name'>): AuditSubject {
  return { namespaceId: id, kind: 'Team', name };
}
