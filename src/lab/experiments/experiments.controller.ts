import { Delete, Get, HttpStatus, Post } from '@nestjs/common';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { IdParam, JsonBody, QueryOf } from '../../platform/http/parameters.js';
import { type CursorPage, CursorPageDto } from '../../platform/validation/cursor.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import { type Upload, UploadedBody } from '../transfers.js';
import {
  EstimatesDto,
  ExperimentDto,
  ExperimentListQuery,
  ExperimentsDto,
  RecordingQuery,
  StartExperimentsDto,
} from './experiment.dto.js';
import { ExperimentsService } from './experiments.service.js';
import { LaunchService } from './launch.service.js';
import { RecordingsService } from './recordings.service.js';

@ApiController(`${NAMESPACED}/experiments`, 'Experiments')
@Authenticated()
export class ExperimentsController {
  constructor(
    private readonly launch: LaunchService,
    private readonly recordings: RecordingsService,
    private readonly experiments: ExperimentsService,
  ) {}

  @Post('estimate')
  @Operation('How many calls these experiments would make, and at what cost', EstimatesDto)
  async estimate(@CurrentScope() scope: Scope, @JsonBody() body: StartExperimentsDto): Promise<EstimatesDto> {
    return { items: await this.launch.estimate(scope, body) };
  }

  @Post()
  @Operation('Queue one experiment for each model', ExperimentsDto, HttpStatus.CREATED)
  async start(@CurrentScope() scope: Scope, @JsonBody() body: StartExperimentsDto): Promise<ExperimentsDto> {
    return { items: await this.launch.start(scope, body) };
  }

  @Post('import')
  @Operation('Make an experiment of answers that were recorded elsewhere', ExperimentDto, HttpStatus.CREATED)
  import(
    @CurrentScope() scope: Scope,
    @UploadedBody() upload: Upload,
    @QueryOf() query: RecordingQuery,
  ): Promise<ExperimentDto> {
    return this.recordings.import(scope, upload, query);
  }

  @Get()
  @Operation('Experiments, newest first', CursorPageDto(ExperimentDto))
  list(@CurrentScope() scope: Scope, @QueryOf() query: ExperimentListQuery): Promise<CursorPage<ExperimentDto>> {
    return this.experiments.list(scope, query);
  }

  @Get(':id')
  @Operation('One experiment, with its progress', ExperimentDto)
  get(@CurrentScope() scope: Scope, @IdParam('id') id: number): Promise<ExperimentDto> {
    return this.experiments.get(scope, id);
  }

  @Post(':id/cancel')
  @Operation('Make no more calls. Its answers are kept', ExperimentDto)
  cancel(@CurrentScope() scope: Scope, @IdParam('id') id: number): Promise<ExperimentDto> {
    return this.experiments.cancel(scope, id);
  }

  @Post(':id/resume')
  @Operation('Go on with the rows that are pending or were unavailable', ExperimentDto)
  resume(@CurrentScope() scope: Scope, @IdParam('id') id: number): Promise<ExperimentDto> {
    return this.experiments.resume(scope, id);
  }

  @Delete(':id')
  @Operation('Delete one. Its answers can still be reused')
  delete(@CurrentScope() scope: Scope, @IdParam('id') id: number): Promise<void> {
    return this.experiments.delete(scope, id);
  }
}
