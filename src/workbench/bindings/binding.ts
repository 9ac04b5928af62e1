import type { QuestionShape } from '../../gateway/decisions/question.js';
import type { KindOf } from '../../resources/resource-store.js';
import type { Resource } from '../../resources/resource.entity.js';
import type { Chain } from '../rules/chain.js';
import type { BindingSpecDto } from './binding.dto.js';
import { chainIn } from './uses/uses.js';

export interface BindingState {
  readonly connectorId?: number;
  /** Every agent that it may deliver to, or whose runtime it chooses. */
  readonly agents: readonly string[];
  /** The shape of each step's question when the rules were saved, which is what they were written for. */
  readonly shapes: readonly (readonly [step: string, shape: QuestionShape])[];
}

export type Binding = Resource<BindingSpecDto, BindingState>;

/** A binding as it is saved, or an edit of one that is only being tried. */
export type BindingContent = Pick<Binding, 'namespaceId' | 'name' | 'spec' | 'state'> & Partial<Pick<Binding, 'id'>>;

export const BINDINGS: KindOf<Binding> = { name: 'Binding' };

export function chainOf({ spec }: Pick<Binding, 'spec'>): Chain | undefined {
  return chainIn(spec);
}
