import { Get, type StreamableFile } from '@nestjs/common';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { IdParam, QueryOf } from '../../platform/http/parameters.js';
import { type Page, PageDto } from '../../platform/validation/paging.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import { ResultListQuery, RowResultDto } from '../experiments/experiment.dto.js';
import { Download, download, ExportQuery } from '../transfers.js';
import { ComparisonDto, ComparisonQuery, ReportDto } from './report.dto.js';
import { ReportsService } from './reports.service.js';
import { ResultsService } from './results.service.js';

@ApiController(`${NAMESPACED}/experiments/:id`, 'Experiments')
@Authenticated()
export class ReportsController {
  constructor(
    private readonly reports: ReportsService,
    private readonly results: ResultsService,
  ) {}

  @Get('report')
  @Operation('Its metrics, over the rows that are answered so far', ReportDto)
  report(@CurrentScope() scope: Scope, @IdParam('id') id: number): Promise<ReportDto> {
    return this.reports.report(scope, id);
  }

  @Get('comparison')
  @Operation('Compare it with another, row by row', ComparisonDto)
  compare(
    @CurrentScope() scope: Scope,
    @IdParam('id') id: number,
    @QueryOf() query: ComparisonQuery,
  ): Promise<ComparisonDto> {
    return this.reports.compare(scope, id, query);
  }

  @Get('rows')
  @Operation('Its rows, with their answers', PageDto(RowResultDto))
  rows(
    @CurrentScope() scope: Scope,
    @IdParam('id') id: number,
    @QueryOf() query: ResultListQuery,
  ): Promise<Page<RowResultDto>> {
    return this.results.list(scope, id, query);
  }

  @Get('export')
  @Download('Its rows with their answers, as a file')
  async export(
    @CurrentScope() scope: Scope,
    @IdParam('id') id: number,
    @QueryOf() query: ExportQuery,
  ): Promise<StreamableFile> {
    return download(await this.results.export(scope, id), query);
  }
}
