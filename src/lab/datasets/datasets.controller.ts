import { Delete, Get, Param, Post, Put, type StreamableFile } from '@nestjs/common';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { IdParam, JsonBody, QueryOf } from '../../platform/http/parameters.js';
import { type Page, PageDto } from '../../platform/validation/paging.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import { Download, download, ExportQuery, type Upload, UploadedBody } from '../transfers.js';
import {
  CopiedExamplesDto,
  CopyExamplesDto,
  DatasetRowDto,
  FilePreviewDto,
  ImportedDto,
  RowListQuery,
  toDatasetRowDto,
} from './dataset.dto.js';
import { ExamplesService } from './examples.service.js';
import { ImportQuery, PreviewQuery } from './file.dto.js';
import { ImportService } from './import.service.js';
import { EvaluationLabelDto, LabelDto, QueueQuery, RandomQueueDto, UnlabelledListDto } from './labelling.dto.js';
import { LabellingService } from './labelling.service.js';
import { RowsService } from './rows.service.js';

@ApiController(NAMESPACED, 'Datasets')
@Authenticated()
export class DatasetsController {
  constructor(
    private readonly imports: ImportService,
    private readonly rows: RowsService,
    private readonly labelling: LabellingService,
    private readonly examples: ExamplesService,
  ) {}

  @Post('dataset-previews')
  @Operation("A file's columns and first rows. It stores nothing", FilePreviewDto)
  preview(
    @CurrentScope() scope: Scope,
    @UploadedBody() upload: Upload,
    @QueryOf() query: PreviewQuery,
  ): Promise<FilePreviewDto> {
    return this.imports.preview(scope, upload, query);
  }

  @Post('datasets/:name/rows')
  @Operation("Add all of a file's rows, or none", ImportedDto)
  import(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @UploadedBody() upload: Upload,
    @QueryOf() query: ImportQuery,
  ): Promise<ImportedDto> {
    return this.imports.import(scope, name, upload, query);
  }

  @Get('datasets/:name/rows')
  @Operation('Its rows, oldest first', PageDto(DatasetRowDto))
  async list(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @QueryOf() query: RowListQuery,
  ): Promise<Page<DatasetRowDto>> {
    const { total, items } = await this.rows.list(scope, name, query);
    return { total, items: items.map(toDatasetRowDto) };
  }

  @Put('datasets/:name/rows/:id')
  @Operation(
    'Label a row, correct its label, or remove it with an empty one. Every report follows at once',
    DatasetRowDto,
  )
  async relabel(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @IdParam('id') id: number,
    @JsonBody() body: LabelDto,
  ): Promise<DatasetRowDto> {
    return toDatasetRowDto(await this.rows.relabel(scope, name, id, body.label));
  }

  @Delete('datasets/:name/rows/:id')
  @Operation('Delete a row, from its experiments too')
  deleteRow(@CurrentScope() scope: Scope, @Param('name') name: string, @IdParam('id') id: number): Promise<void> {
    return this.rows.delete(scope, name, id);
  }

  @Get('datasets/:name/export')
  @Download('Its rows, as a file that can be imported again')
  async export(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @QueryOf() query: ExportQuery,
  ): Promise<StreamableFile> {
    return download(await this.rows.export(scope, name), query);
  }

  @Get('datasets/:name/unlabelled')
  @Operation("Its decision's recent evaluations that have no label yet, the least certain first", UnlabelledListDto)
  unlabelled(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @QueryOf() query: QueueQuery,
  ): Promise<UnlabelledListDto> {
    return this.labelling.leastCertain(scope, name, query);
  }

  @Get('datasets/:name/random-queue')
  @Operation("Its decision's recent evaluations in a random order, to label with the origin `random`", RandomQueueDto)
  randomQueue(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @QueryOf() query: QueueQuery,
  ): Promise<RandomQueueDto> {
    return this.labelling.random(scope, name, query);
  }

  @Put('datasets/:name/labels/:evaluation')
  @Operation('Label a past evaluation, which makes it a row', DatasetRowDto)
  async label(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @IdParam('evaluation') evaluation: number,
    @JsonBody() body: EvaluationLabelDto,
  ): Promise<DatasetRowDto> {
    return toDatasetRowDto(await this.labelling.label(scope, name, evaluation, body));
  }

  @Post('datasets/:name/copy-examples')
  @Operation("Copy rows into its decision's criteria, as a new version whose reports leave them out", CopiedExamplesDto)
  copyExamples(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @JsonBody() body: CopyExamplesDto,
  ): Promise<CopiedExamplesDto> {
    return this.examples.copy(scope, name, body.perAnswer);
  }
}
