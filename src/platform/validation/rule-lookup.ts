import type { Type } from '@nestjs/common';
import { getMetadataStorage, type MetadataStorage } from 'class-validator';
import { declaredFields } from './fields.js';

type Lookup = MetadataStorage['getTargetValidationMetadatas'];

/**
 * On every validation, class-validator searches all classes in the process for the DTO's ancestors. Ours never change
 * once they are declared, so their rules are looked up once. A host app's classes are searched as before.
 */
export function rememberRuleLookups(): void {
  const storage: MetadataStorage = getMetadataStorage();
  const search: Lookup = storage.getTargetValidationMetadatas.bind(storage);
  const found: WeakMap<object, ReturnType<Lookup>> = new WeakMap();
  storage.getTargetValidationMetadatas = (dto, ...options): ReturnType<Lookup> => {
    if (!found.has(dto) && dto?.prototype && declaredFields(dto as Type<object>).length > 0)
      found.set(dto, search(dto, ...options));
    return found.get(dto) ?? search(dto, ...options);
  };
}
