import { objectOrEmpty } from '../../platform/json/json-text.js';
import type { DecisionRouter, Route } from './decision-router.js';

/** What an app is told of its route. Both are null if it has none. */
export type RouteAccess = Omit<Route, 'token'> | { readonly baseUrl: null; readonly protocolVersion: null };

export interface SmartApp<Result> {
  /** Names the installation, which runs once at a time. */
  readonly id: string;
  /** A manifest only asks for decisions. The host grants them. */
  readonly granted: boolean;
  /** The host's other set-up. If it fails, no route is made and the app is not started. */
  prepare?(): Promise<unknown>;
  /** Starts the app, and settles when it has ended or failed. */
  run(access: RouteAccess): Promise<Result>;
}

export function declaresDecisionModel(manifest: unknown): boolean {
  return objectOrEmpty(objectOrEmpty(manifest).capabilities).decisionModel === true;
}

/** Runs apps, each with a route for exactly as long as it lives. */
export class Launcher<Result = unknown> {
  private readonly running: Map<string, Promise<Result>> = new Map();

  constructor(private readonly router: DecisionRouter) {}

  /** Settles as the app's `run` does. An app that is starting or running is joined, not started again. */
  launch(app: SmartApp<Result>): Promise<Result> {
    const life: Promise<Result> = this.running.get(app.id) ?? this.live(app).finally(() => this.running.delete(app.id));
    this.running.set(app.id, life);
    return life;
  }

  private async live(app: SmartApp<Result>): Promise<Result> {
    await app.prepare?.();
    if (!app.granted) return app.run({ baseUrl: null, protocolVersion: null });

    const { token, ...access } = this.router.register(app.id);
    try {
      return await app.run(access);
    } finally {
      this.router.release(token);
    }
  }
}
