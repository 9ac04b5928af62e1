import { Get, type StreamableFile } from '@nestjs/common';
import { AdminOnly } from '../../identity/auth/auth.guard.js';
import { Download, download } from '../../lab/transfers.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { QueryOf } from '../../platform/http/parameters.js';
import { CostExportQuery, CostPageQuery, CostReportDto } from './cost.dto.js';
import { CostsService } from './costs.service.js';

@ApiController('api/admin/costs', 'Admin')
@AdminOnly()
export class CostsController {
  constructor(private readonly costs: CostsService) {}

  @Get()
  @Operation('What calls cost, by team, App and model', CostReportDto)
  list(@QueryOf() query: CostPageQuery): Promise<CostReportDto> {
    return this.costs.page(query);
  }

  @Get('export')
  @Download('The same as a file')
  async export(@QueryOf() query: CostExportQuery): Promise<StreamableFile> {
    return download(await this.costs.export(query), query);
  }
}
