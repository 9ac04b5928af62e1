import { Flag, FreeForm, Nested, Text, TextList } from '../../platform/validation/fields.js';
import { MAX_NAME_LENGTH } from '../../resources/resource.dto.js';
import { MAX_AGENTS } from '../../workbench/bindings/binding.dto.js';
import { SampleDto } from '../../workbench/library/sample.dto.js';

function Agents(description: string): PropertyDecorator {
  return TextList({ max: MAX_NAME_LENGTH, maxItems: MAX_AGENTS, optional: true, description });
}

class SampleSubjectDto {
  @Text({ max: 1000 }) title!: string;
  @Text({ min: 0, max: 1_000_000, optional: true }) body?: string;
  @Text({ min: 0, max: 1_000_000, optional: true, description: 'For a pull request' }) diff?: string;
}

export class TryBindingDto {
  @Nested(SampleDto) sample!: SampleDto;
  @Agents('The agents that the message mentions, beside any `@name` in its text') mentions?: string[];
  @Agents('For a reply in a thread, the agents that already have it') thread?: string[];
  @Text({ max: 200, optional: true, description: "By default, the binding's first" }) channel?: string;
  @Flag({ optional: true }) direct?: boolean;
  @Nested(SampleSubjectDto, {
    optional: true,
    description: 'The issue or pull request. By default, one that the sample opens',
  })
  subject?: SampleSubjectDto;
  @Flag({ optional: true, description: 'Whether its sender is neither a collaborator nor a listed author' })
  stranger?: boolean;
  @FreeForm({ optional: true, description: 'An edited or a new spec, to try before it is saved' }) spec?: object;
}

export class ReleaseDto {
  @Agents('By default, whoever would get it if there were no decision') agents?: string[];
}
