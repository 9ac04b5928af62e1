import type { ComponentType } from 'react';
import type { UseFormReturnType } from '@mantine/form';
import type { FieldPath } from '../../../../../src/platform/errors/invalid-input';
import type { Step, Target } from '../../../../../src/workbench/rules/chain';
import type { Condition } from '../../../../../src/workbench/rules/condition';
import type { Schemas } from '../../../api/client';
import type { Translated } from '../../../language/language';
import type { Words } from '../words';

export type Spec = Schemas['BindingSpecDto'];

/** A binding while it is edited: its spec, in which an input may be blank, and its name. */
export type Draft = Spec & { name: string };
export type DraftForm = UseFormReturnType<Draft>;

/** What a try assumes about its message. */
export type Circumstances = Omit<Schemas['TryBindingDto'], 'sample' | 'spec'>;

export interface UseWords {
  readonly name: string;
  readonly hint: string;
  /** How its rules combine, and what happens with no answer. */
  readonly rulesHint: string;
  /** What a rule does that leads to no agent and no step. */
  readonly plainTarget: string;
}

export interface PlaceProps {
  readonly form: DraftForm;
  readonly agents: readonly string[];
}

export interface TargetProps {
  readonly path: FieldPath;
  readonly target: Target;
  readonly onChange: (target: Target) => void;
}

export interface CircumstancesProps {
  readonly spec: Spec;
  readonly agents: readonly string[];
  readonly value: Circumstances;
  readonly onChange: (value: Circumstances) => void;
}

/** All that sets one use of a binding apart on screen. Which fields it has is for the server's strategy to say. */
export interface ConsoleUse {
  readonly words: Translated<UseWords>;
  /** What a new one starts with. */
  readonly initialValues?: Partial<Spec>;

  /** The input at which a clash with another binding shows. */
  readonly placeField: keyof Spec;
  placeInWords(spec: Spec, t: Words): string;
  /** The inputs for where it applies and who stands behind it, beside the connector. */
  readonly PlaceInputs: ComponentType<PlaceProps>;

  needsDecision(spec: Spec): boolean;
  startingRules(when: Condition, isFirstStep: boolean): Step['rules'];
  /** Where a new rule leads until the user says. */
  readonly plainTarget: Target;
  readonly rulesNameAgents: boolean;
  /** The inputs of a rule that leads to the plain target, if that has settings. */
  readonly TargetInputs?: ComponentType<TargetProps>;
  /** The inputs for what happens when no rule matches. */
  readonly LastResortInputs?: ComponentType;

  readonly CircumstanceInputs?: ComponentType<CircumstancesProps>;
}
