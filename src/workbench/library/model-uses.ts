import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { AppModelEntity, APPS } from '../../gateway/apps/app.js';
import { CatalogService } from '../../gateway/catalog/catalog.service.js';
import { type Model, ModelEntity, nameKeyOf } from '../../gateway/catalog/model.entity.js';
import { PUBLIC_NAMESPACE_ID } from '../../identity/teams/namespace.entity.js';
import { TeamEntity } from '../../identity/teams/team.entity.js';
import { UserEntity } from '../../identity/teams/user.entity.js';
import { Database } from '../../platform/database/database.js';
import { notFound } from '../../platform/errors/api-error.js';
import { ResourceStore } from '../../resources/resource-store.js';
import type { UseDto } from '../../resources/resource.dto.js';
import { ResourceEntity } from '../../resources/resource.entity.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { type Decision, DECISIONS } from './decision.js';

const MAX_PUBLIC_USES: number = 100;
const IS_GRANTED: string = 'g.appId = r.id AND g.modelNamespaceId = :namespaceId AND g.nameKey = :nameKey';

/** The decisions and Apps on one model. They point to it by name, so no stored reference lists them. */
@Injectable()
export class ModelUses {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly store: ResourceStore,
    private readonly catalog: CatalogService,
  ) {}

  async inNamespace(scope: Scope, name: string): Promise<UseDto[]> {
    const { namespace } = await this.resources.member(scope, 'read');
    const model: Model | undefined = await this.catalog.inNamespace(namespace.id, name);
    if (model === undefined) throw notFound('Model not found');
    const decisions: Decision[] = (await this.resources.list(DECISIONS, scope))
      .map(({ resource }) => resource)
      .filter(({ state }) => state.model.namespaceId === namespace.id && nameKeyOf(state.model.name) === model.nameKey);
    const throughThem: UseDto[] = (await this.store.usesOfAll(decisions))
      .flat()
      .filter(({ kind }) => kind !== 'Dataset');
    const apps: ResourceEntity[] = await this.database.read
      .createQueryBuilder(ResourceEntity, 'r')
      .innerJoin(AppModelEntity, 'g', IS_GRANTED, model)
      .where({ namespaceId: namespace.id })
      .getMany();
    return [
      ...new Map(
        [...decisions, ...apps, ...throughThem].map((use) => [
          `${use.kind} ${use.name}`,
          { kind: use.kind, name: use.name },
        ]),
      ).values(),
    ];
  }

  /** Each name starts with that of its team or user. */
  async ofPublic(id: number): Promise<UseDto[]> {
    const { read } = this.database;
    const model: Model | null = await read.findOneBy(ModelEntity, { id, namespaceId: PUBLIC_NAMESPACE_ID });
    if (model === null) throw notFound('Public model not found');
    const rows: (UseDto & { holder: string })[] = await read
      .createQueryBuilder(ResourceEntity, 'r')
      .leftJoin(TeamEntity, 't', 't.id = r.namespaceId')
      .leftJoin(UserEntity, 'u', 'u.namespaceId = r.namespaceId')
      .leftJoin(AppModelEntity, 'g', IS_GRANTED, model)
      .select(['COALESCE(t.name, u.userName) AS holder', 'r.kind AS kind', 'r.name AS name'])
      .where({ kind: In([DECISIONS.name, APPS.name]) })
      .andWhere(
        "(g.appId IS NOT NULL OR r.state ->> '$.model.type' = 'public' AND LOWER(r.state ->> '$.model.name') = LOWER(:name))",
      )
      .orderBy('r.id')
      .limit(MAX_PUBLIC_USES)
      .getRawMany();
    return rows.map(({ holder, kind, name }) => ({ kind, name: `${holder}/${name}` }));
  }
}
