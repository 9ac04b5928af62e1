import { Injectable } from '@nestjs/common';
import type { Namespace } from '../../identity/teams/namespaces.service.js';
import { Extensions } from '../../platform/extensions.js';
import { APPLY_CHECKS } from '../apply-check.js';
import type { ObjectionDto } from './apply.dto.js';

/** Objections, by the check, the namespace and the subject that they come from. */
export type Objections = ReadonlyMap<string, readonly ObjectionDto[]>;

@Injectable()
export class ApplyChecks {
  constructor(private readonly extensions: Extensions) {}

  async objectionsIn(namespaces: readonly Namespace[]): Promise<Objections> {
    const all: Map<string, ObjectionDto[]> = new Map();
    for (const { id, name: namespace } of namespaces) {
      for (const [place, check] of this.extensions.of(APPLY_CHECKS).entries()) {
        for (const { subject, message, canBeForced } of await check.objectionsIn(id)) {
          const key: string = `${place} ${id} ${subject}`;
          all.set(key, [...(all.get(key) ?? []), { namespace, subject, message, canBeForced }]);
        }
      }
    }
    return all;
  }
}

export function newObjections(before: Objections, after: Objections): ObjectionDto[] {
  return [...after].flatMap(([key, objections]) => (before.has(key) ? [] : objections));
}
