import { Injectable } from '@nestjs/common';
import type { Account } from '../../identity/auth/account-store.js';
import { NamespacesService } from '../../identity/teams/namespaces.service.js';
import type { User } from '../../identity/teams/user.entity.js';
import { UsersService } from '../../identity/teams/users.service.js';
import { Database } from '../../platform/database/database.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { type App, APPS, type CallingApp, type Grant } from '../apps/app.js';
import { CredentialsService } from '../credentials/credentials.service.js';
import { canBeCalled, isOpenTo } from './access-policy.js';
import { CatalogService } from './catalog.service.js';
import { type Model, type ModelEntity, nameKeyOf } from './model.entity.js';
import { MODEL_COLUMNS, type ModelRow, toModel } from './reachable-models.js';
import { absenceOf, type Tie, tieThrough } from './ties.js';

/** The namespaces that an App's models are in. With them, each way to name a model has an index. */
const LISTED: string = 'SELECT DISTINCT model_namespace_id AS id FROM app_models WHERE app_id = ?';

const CALLED: string = `
  WITH listed AS (${LISTED}), named AS (
    SELECT m.id FROM listed CROSS JOIN models m ON m.namespace_id = listed.id AND m.name_key = ?
    UNION SELECT m.id FROM listed CROSS JOIN models m ON m.namespace_id = listed.id AND m.provider_model_id = ?
    UNION SELECT m.id FROM models m WHERE m.catalog_id = ?)
  SELECT ${MODEL_COLUMNS}, u.id AS userId, u.namespace_id AS userNamespaceId, u.user_name AS userName, u.email, u.role,
    u.is_active AS isUserActive
  FROM named
    CROSS JOIN models m ON m.id = named.id
    CROSS JOIN app_models g ON g.app_id = ? AND g.model_namespace_id = m.namespace_id AND g.name_key = m.name_key
    CROSS JOIN users u ON u.id = g.user_id`;

interface GrantRow extends ModelRow, Pick<User, 'userName' | 'email' | 'role'> {
  readonly userId: number;
  readonly userNamespaceId: number;
  readonly isUserActive: number;
}

/** A model that a caller may call, with the user as whom it is called. */
export interface CallableModel<Row extends Model = Model> {
  readonly model: Row;
  readonly user: User;
}

/** One of an App's grants as it stands now. With a `problem` it cannot be used. */
export interface CheckedGrant {
  readonly grant: Grant;
  readonly model?: ModelEntity;
  readonly user: User;
  readonly tie?: Tie;
  readonly problem?: string;
}

/** The models of an App's list, read afresh. It needs the member who granted one only where that has a `Tie`. */
@Injectable()
export class GrantedModels {
  constructor(
    private readonly database: Database,
    private readonly catalog: CatalogService,
    private readonly users: UsersService,
    private readonly namespaces: NamespacesService,
    private readonly credentials: CredentialsService,
    private readonly store: ResourceStore,
  ) {}

  /** Those that it may use and that have this name, provider id or catalog id. Every call makes this one read. */
  async called(app: CallingApp, reference: string): Promise<CallableModel[]> {
    const rows: GrantRow[] = await this.database.lookUp(CALLED, [
      app.id,
      nameKeyOf(reference),
      reference,
      reference,
      app.id,
    ]);
    const usable: CallableModel[] = [];
    for (const { userId, userNamespaceId, userName, email, role, isUserActive, ...row } of rows) {
      const user: Account = { id: userId, namespaceId: userNamespaceId, userName, email, role, isActive: isUserActive };
      const model: Model = toModel(row);
      if ((await this.accessOf(app.namespaceId, user, model)).problem === undefined) usable.push({ model, user });
    }
    return usable;
  }

  /** All that it may use, in the order of its list. */
  async usable({ id }: CallingApp): Promise<ModelEntity[]> {
    const app: App | undefined = await this.store.findById(APPS, id);
    const checked: CheckedGrant[] = app ? await this.checkAll(app) : [];
    return checked.flatMap(({ model, problem }) => (problem === undefined ? model! : []));
  }

  checkAll({ namespaceId, state }: Pick<App, 'namespaceId' | 'state'>): Promise<CheckedGrant[]> {
    return Promise.all(state.grants.map((grant) => this.check(namespaceId, grant)));
  }

  async check(appNamespaceId: number, grant: Grant): Promise<CheckedGrant> {
    const user: Account = await this.users.getById(grant.userId);
    const model: ModelEntity | undefined = await this.catalog.inNamespace(grant.model.namespaceId, grant.model.name);
    if (model === undefined) return { grant, user, problem: 'It is gone. Register it again, or choose another' };
    return { grant, model, user, ...(await this.accessOf(appNamespaceId, user, model)) };
  }

  private async accessOf(
    namespaceId: number,
    user: Account,
    model: Model,
  ): Promise<Pick<CheckedGrant, 'tie' | 'problem'>> {
    const tie: Tie | undefined = namespaceId === user.namespaceId ? 'personal' : tieThrough(this.credentials, model);
    const isMember = async (id: number): Promise<boolean> => (await this.namespaces.findById(user, id)) !== undefined;
    const absence: string | undefined = tie && (await absenceOf(user, isMember, namespaceId, model));
    const repair: string = 'Save the App again as someone who may use the model';
    if (absence !== undefined) return { tie, problem: `Whoever granted it ${absence}. ${repair}` };
    if (isOpenTo(user, model) && canBeCalled(model) && this.catalog.isSwitchedOn(model)) return { tie };
    return { tie, problem: tie ? `It is closed to whoever granted it. ${repair}` : 'It is closed to everyone' };
  }
}
