import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { lockNamespace } from '../../identity/teams/namespace.entity.js';
import { type Namespace, NamespacesService } from '../../identity/teams/namespaces.service.js';
import { roleAllows } from '../../identity/teams/roles.js';
import type { User } from '../../identity/teams/user.entity.js';
import { Database, type Transaction } from '../../platform/database/database.js';
import { undoIf } from '../../platform/database/savepoint.js';
import { ApiError, badRequest } from '../../platform/errors/api-error.js';
import { savingResource } from '../../platform/errors/invalid-input.js';
import { Extensions } from '../../platform/extensions.js';
import { type Applied, type Applier, APPLIERS, type Manifest } from './applier.js';
import type { AppliedDto, ApplyResultDto, ObjectionDto } from './apply.dto.js';
import { ApplyChecks, newObjections, type Objections } from './objections.js';
import { refuseFailures, refuseObjections, refuseSecrets } from './refusals.js';

/** SQLite answers without ever leaving the event loop, so a long apply must let other requests in itself. */
const TURN_MS: number = 20;

export interface ApplyFlags {
  readonly dryRun: boolean;
  readonly force: boolean;
  readonly makeSecrets: boolean;
}

/** Thrown to roll a dry run back. */
class DryRunEnded extends Error {
  constructor(readonly result: ApplyResultDto) {
    super('The apply was a dry run');
  }
}

/** Saves documents of any kind and namespace in one transaction: all of them, or none. */
@Injectable()
export class ApplyService {
  constructor(
    private readonly database: Database,
    private readonly namespaces: NamespacesService,
    private readonly checks: ApplyChecks,
    private readonly extensions: Extensions,
  ) {}

  async apply(user: User, manifests: readonly Manifest[], options: ApplyFlags): Promise<ApplyResultDto> {
    try {
      return await this.database.atomically(async () => {
        const result: ApplyResultDto = await this.database.write((transaction) =>
          this.run(transaction, user, manifests, options),
        );
        if (options.dryRun) throw new DryRunEnded(result);
        return result;
      });
    } catch (error: unknown) {
      if (!(error instanceof DryRunEnded)) throw error;
      return { ...error.result, items: error.result.items.map(withoutSecrets) };
    }
  }

  private async run(
    transaction: Transaction,
    user: User,
    manifests: readonly Manifest[],
    options: ApplyFlags,
  ): Promise<ApplyResultDto> {
    const existing: Namespace[] = await this.editableAmong(user, manifests);
    for (const { id } of existing) await lockNamespace(transaction, id);
    const before: Objections = await this.checks.objectionsIn(existing);

    const items: AppliedDto[] = await this.saveAll(transaction, user, manifests);
    refuseFailures(items);

    const after: Objections = await this.checks.objectionsIn(await this.editableAmong(user, manifests));
    const objections: ObjectionDto[] = newObjections(before, after);
    refuseObjections(objections, options.force);
    if (!options.makeSecrets) refuseSecrets(items.filter(({ secrets }) => secrets).map(withoutSecrets));
    return { dryRun: options.dryRun, items, objections };
  }

  /** The namespaces that the documents name, by id, so that two applies take their locks in the same order. */
  private async editableAmong(user: User, manifests: readonly Manifest[]): Promise<Namespace[]> {
    const named: Set<string> = new Set(
      manifests.filter(({ kind }) => kind !== 'Team').map(({ namespace }) => namespace),
    );
    return (await this.namespaces.allOf(user))
      .filter(({ name, role }) => named.has(name) && roleAllows(role, 'update'))
      .toSorted((a, b) => a.id - b.id);
  }

  /** It goes on past a refused document, so that one run names them all. */
  private async saveAll(transaction: Transaction, user: User, manifests: readonly Manifest[]): Promise<AppliedDto[]> {
    const items: AppliedDto[] = [];
    let turnEndsAt: number = performance.now() + TURN_MS;
    for (const manifest of manifests) {
      // A document is compared with what is stored by saving it. If nothing differs, that must leave no version behind.
      const isUndone = ({ result }: AppliedDto): boolean => result === 'unchanged' || result === 'failed';
      items.push(await undoIf(transaction, () => this.save(user, manifest), isUndone));

      if (performance.now() < turnEndsAt) continue;
      await setImmediate();
      turnEndsAt = performance.now() + TURN_MS;
    }
    return items;
  }

  private async save(user: User, manifest: Manifest): Promise<AppliedDto> {
    const { index, kind, namespace, name } = manifest;
    try {
      const {
        result,
        secrets,
        status = {},
      }: Applied = await savingResource(kind, () => this.applierOf(kind).apply(user, manifest));
      const webhookUrl: string | undefined = result === 'created' ? status.webhookUrl : undefined;
      const warnings: readonly string[] | undefined = status.warnings?.length ? status.warnings : undefined;
      return { index, kind, namespace, name, result, secrets, webhookUrl, warnings };
    } catch (error: unknown) {
      if (!(error instanceof ApiError) || error.status >= 500) throw error;
      return { index, kind, namespace, name, result: 'failed', message: error.message };
    }
  }

  private applierOf(kind: string): Applier {
    const applier: Applier | undefined = this.extensions.of(APPLIERS).find((each) => each.handles(kind));
    if (applier === undefined) throw badRequest(`This server has no resources of the kind ${kind}`);
    return applier;
  }
}

/** Once an apply is rolled back, its secrets and addresses open nothing. */
function withoutSecrets({ secrets: _secrets, webhookUrl: _webhookUrl, ...item }: AppliedDto): AppliedDto {
  return item;
}
