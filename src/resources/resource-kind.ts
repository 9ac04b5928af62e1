import type { Namespace } from '../identity/teams/namespaces.service.js';
import type { User } from '../identity/teams/user.entity.js';
import type { Transaction } from '../platform/database/database.js';
import type { JsonText } from '../platform/json/json-text.js';
import type { SecretFields } from '../platform/secrets/stored-secrets.js';
import type { Resource } from './resource.entity.js';

/** A user, in a namespace that they belong to. */
export interface Member {
  readonly user: User;
  readonly namespace: Namespace;
}

/** A save under way. It holds the namespace's lock, so what it reads there stays true until it is stored. */
export interface Saving<Stored extends Resource> extends Member {
  readonly transaction: Transaction;
  readonly name: string;
  readonly spec: JsonText;
  readonly before?: Stored;
}

export interface Accepted<Stored extends Resource> {
  readonly spec: Stored['spec'];
  readonly state: Stored['state'];
  /** Where in the spec the author's secrets are. */
  readonly secrets?: SecretFields;
  /** The ids of the resources that it uses. */
  readonly references?: readonly number[];
}

export interface Presented {
  readonly spec?: object;
  readonly status: object;
}

/** All that sets one kind of resource apart. The envelope, the routes and the role checks are shared. */
export interface ResourceKind<Stored extends Resource = Resource> {
  readonly name: string;
  /** Whether only a namespace's Owner may create, change or delete one. */
  readonly isOwnersOnly?: boolean;
  /** Whether one that is in use cannot be deleted. */
  readonly isKeptWhileUsed?: boolean;
  /** If given, each gets a bearer token that starts so, shown once. */
  readonly tokenPrefix?: string;
  /** Secrets that the server makes for each, by name. They are shown once, and kept sealed. */
  readonly generatedSecrets?: Readonly<Record<string, () => string>>;

  /** Checks a spec. The paths in what it throws start inside the spec. */
  accept(saving: Saving<Stored>): Promise<Accepted<Stored>>;
  /** Runs in the transaction that stored it. */
  afterSave?(saving: Saving<Stored>, stored: Stored): Promise<void>;
  /** Throws if this member may not be given its new secrets. */
  beforeRenewal?(stored: Stored, member: Member): Promise<void>;
  /** What follows from deleting it, apart from what stops. */
  warningOnDelete?(stored: Stored): Promise<string | undefined>;
  /** Runs in the transaction that deletes it. */
  beforeDelete?(transaction: Transaction, stored: Stored, member: Member): Promise<void>;
  /** Takes the place of deleting its row, for a kind that holds more than one transaction should delete. */
  remove?(transaction: Transaction, stored: Stored): Promise<void>;
  /** Its status, computed now. */
  present(stored: Stored, member: Member): Promise<Presented>;
  /** The same for a page of one namespace's, in their order, where that takes fewer reads. */
  presentAll?(page: readonly Stored[], member: Member): Promise<Presented[]>;
  /** What its author wrote, if some of that is not kept in its spec. */
  writtenSpec?(stored: Stored): object;
  isVisibleTo?(stored: Stored, member: Member): boolean;
  /** In place of `isVisibleTo`, for a kind that is visible when some other resource is. */
  visibleAmong?(batch: readonly Stored[], member: Member): Promise<Stored[]>;
}
