import { Get } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { Database } from '../database/database.js';
import { ApiError } from '../errors/api-error.js';
import { DISK_FULL } from '../errors/outage.js';
import { ApiController, Operation } from '../http/api-controller.js';

class HealthDto {
  @ApiProperty({ enum: ['ok'] }) status!: 'ok';
}

@ApiController('', 'Health')
export class HealthController {
  constructor(private readonly database: Database) {}

  @Get('healthz')
  @Operation('Whether the process is alive', HealthDto)
  alive(): HealthDto {
    return { status: 'ok' };
  }

  @Get('readyz')
  @Operation('Whether the server can reach its database, and has room to write', HealthDto)
  async ready(): Promise<HealthDto> {
    await this.database.query('SELECT 1').catch(() => {
      throw new ApiError(503, 'not_ready', 'The database is not reachable', { retryable: true });
    });
    if (await this.database.isFull()) throw new ApiError(503, 'not_ready', DISK_FULL, { retryable: true });
    return { status: 'ok' };
  }
}
