import { Delete, Get, HttpStatus, Post } from '@nestjs/common';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { IdParam, OptionalJsonBody, QueryOf } from '../../platform/http/parameters.js';
import { type Page, PageDto } from '../../platform/validation/paging.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import { QuestionSaving } from './question-saving.js';
import {
  FoundQuestionDetailDto,
  FoundQuestionDto,
  HistogramQuery,
  QuestionListQuery,
  SavedQuestionDto,
  SaveQuestionDto,
} from './question.dto.js';
import { QuestionsService } from './questions.service.js';

@ApiController(`${NAMESPACED}/questions`, 'Apps')
@Authenticated()
export class QuestionsController {
  constructor(
    private readonly questions: QuestionsService,
    private readonly saving: QuestionSaving,
  ) {}

  @Get()
  @Operation("The questions found in Apps' calls, the latest asked first", PageDto(FoundQuestionDto))
  list(@CurrentScope() scope: Scope, @QueryOf() query: QuestionListQuery): Promise<Page<FoundQuestionDto>> {
    return this.questions.list(scope, query);
  }

  @Get(':id')
  @Operation('One of them, with the histogram of its answers over time', FoundQuestionDetailDto)
  get(
    @CurrentScope() scope: Scope,
    @IdParam('id') id: number,
    @QueryOf() query: HistogramQuery,
  ): Promise<FoundQuestionDetailDto> {
    return this.questions.get(scope, id, query);
  }

  @Post(':id/save')
  @Operation('Save it as a decision, with its kept calls as a dataset', SavedQuestionDto, HttpStatus.CREATED)
  save(
    @CurrentScope() scope: Scope,
    @IdParam('id') id: number,
    @OptionalJsonBody() body: SaveQuestionDto,
  ): Promise<SavedQuestionDto> {
    return this.saving.save(scope, id, body);
  }

  @Delete(':id')
  @Operation('Forget its wording and its counts')
  delete(@CurrentScope() scope: Scope, @IdParam('id') id: number): Promise<void> {
    return this.questions.delete(scope, id);
  }
}
