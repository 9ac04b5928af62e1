import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { NamespaceKind } from '../../identity/teams/namespace.entity.js';
import type { KindOf } from '../../resources/resource-store.js';
import type { Resource } from '../../resources/resource.entity.js';

export type BudgetPeriod = 'day' | 'week' | 'month';
export const BUDGET_PERIODS: readonly BudgetPeriod[] = ['day', 'week', 'month'];

export interface Budget {
  readonly dollars?: number;
  readonly calls?: number;
  readonly period: BudgetPeriod;
}

export interface AppSpec {
  readonly description?: string;
  /** As its author wrote them. */
  readonly models?: readonly unknown[];
  readonly decisions?: readonly string[];
  readonly budget?: Budget;
  readonly rateLimit?: { readonly perMinute: number };
  readonly keepText?: number;
  readonly expiresAt?: string;
}

/** A model by its place and name, so that one which is deleted and registered again is found again. */
export interface ModelPointer {
  readonly namespaceId: number;
  readonly type: NamespaceKind;
  readonly namespace: string;
  readonly name: string;
}

/** A model that an App may call, with the member who gave it that. */
export interface Grant {
  readonly model: ModelPointer;
  readonly userId: number;
}

/** It has one grant for each of its `models`, in their order. */
export type App = Resource<AppSpec, { readonly grants: readonly Grant[] }>;

/** What a call needs of its App. */
export interface CallingApp extends Pick<App, 'id' | 'namespaceId' | 'name'> {
  readonly spec: Omit<AppSpec, 'models'>;
  /** Its namespace's name, where a user named the App. Their call may be another namespace's. */
  readonly namespace?: string;
}

export const APPS: KindOf<App> = { name: 'App' };

export function hasExpired({ spec: { expiresAt } }: CallingApp): boolean {
  return expiresAt !== undefined && Date.parse(expiresAt) <= Date.now();
}

/** An App's grants as rows, so that a call finds its model in one read. */
@Entity('app_models')
export class AppModelEntity {
  @PrimaryColumn('integer') appId!: number;
  @PrimaryColumn('integer') modelNamespaceId!: number;
  @PrimaryColumn('varchar') nameKey!: string;
  @Column('integer') userId!: number;
}
