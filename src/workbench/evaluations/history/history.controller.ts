import { Get, Put } from '@nestjs/common';
import { Authenticated } from '../../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../../platform/http/api-controller.js';
import { IdParam, JsonBody, QueryOf } from '../../../platform/http/parameters.js';
import { Settings } from '../../../platform/settings/settings.js';
import { type CursorPage, CursorPageDto } from '../../../platform/validation/cursor.js';
import type { Scope } from '../../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../../resources/scope.decorator.js';
import { EvaluationDetails } from './evaluation-details.js';
import {
  EvaluationDto,
  EvaluationListQuery,
  HistorySettingsDto,
  HistoryStatusDto,
  toEvaluationDto,
} from './evaluation.dto.js';
import { type HistorySettings, HistorySettingsService } from './history-settings.service.js';
import { HistoryService } from './history.service.js';

@ApiController(NAMESPACED, 'Evaluations')
@Authenticated()
export class HistoryController {
  constructor(
    private readonly history: HistoryService,
    private readonly details: EvaluationDetails,
    private readonly historySettings: HistorySettingsService,
    private readonly settings: Settings,
  ) {}

  @Get('evaluations')
  @Operation('Evaluations, newest first', CursorPageDto(EvaluationDto))
  async list(@CurrentScope() scope: Scope, @QueryOf() query: EvaluationListQuery): Promise<CursorPage<EvaluationDto>> {
    const { items, nextCursor } = await this.history.list(scope, query);
    return { items: items.map(toEvaluationDto), nextCursor };
  }

  @Get('evaluations/:id')
  @Operation('One evaluation, with its questions and what was sent', EvaluationDto)
  async get(@CurrentScope() scope: Scope, @IdParam('id') id: number): Promise<EvaluationDto> {
    return this.details.of(await this.history.get(scope, id));
  }

  @Get('history-settings')
  @Operation('What this namespace keeps, and for how long', HistoryStatusDto)
  async readSettings(@CurrentScope() scope: Scope): Promise<HistoryStatusDto> {
    return this.toStatus(await this.historySettings.get(scope));
  }

  @Put('history-settings')
  @Operation('Set what this namespace keeps from now on', HistoryStatusDto)
  async setSettings(@CurrentScope() scope: Scope, @JsonBody() body: HistorySettingsDto): Promise<HistoryStatusDto> {
    return this.toStatus(
      await this.historySettings.set(scope, { retentionDays: body.retentionDays ?? null, keepsText: body.keepText }),
    );
  }

  private toStatus({ retentionDays, keepsText }: HistorySettings): HistoryStatusDto {
    return {
      retentionDays: retentionDays ?? undefined,
      keepText: keepsText,
      serverRetentionDays: this.settings.VERDICT_RETENTION_DAYS,
    };
  }
}
