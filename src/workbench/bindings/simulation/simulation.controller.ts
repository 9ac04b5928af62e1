import { Post } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { Authenticated } from '../../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../../platform/http/api-controller.js';
import { JsonTextBody } from '../../../platform/http/parameters.js';
import { JsonText } from '../../../platform/json/json-text.js';
import { USES } from '../../rules/chain.js';
import { simulate, type Simulation } from './simulate.js';

class ScenarioDto {
  @ApiProperty({ enum: [...USES, 'tool'] }) use!: string;
  @ApiProperty({ enum: ['save', 'edit'], required: false, description: 'Left out, the event is run' }) check?: string;
  @ApiProperty({ description: 'The type of the first step, with its keys or its number of levels' }) question!: object;
  @ApiProperty({ required: false }) rules?: object;
  @ApiProperty({ required: false, description: 'Further steps by id, each with a question and rules' }) steps?: object;
  @ApiProperty({ required: false }) status?: string;
  @ApiProperty({ required: false }) event?: object;
  @ApiProperty({ required: false, description: 'What the model would say, by step id' }) answers?: object;
  @ApiProperty({ required: false }) edit?: object;
}

class SimulationDto {
  @ApiProperty({ required: false }) outcome?: string;
  @ApiProperty({ required: false }) reason?: string;
  @ApiProperty({ required: false }) explanation?: string;
  @ApiProperty({ required: false, type: [String] }) agents?: string[];
  @ApiProperty({ required: false, description: 'Whether the event would be held' }) held?: boolean;
  @ApiProperty({ required: false }) model?: string;
  @ApiProperty({ required: false, type: [String] }) path?: string[];
  @ApiProperty({ required: false }) result?: string;
  @ApiProperty({ required: false }) valid?: boolean;
  @ApiProperty({ required: false }) needsReview?: boolean;
  @ApiProperty({ required: false, type: [String] }) problems?: string[];
}

@ApiController('api/v1/rules', 'Rules')
@Authenticated()
export class SimulationController {
  @Post('simulate')
  @Operation('Run rules on made-up answers. It calls no model and stores nothing', SimulationDto)
  simulate(@JsonTextBody(ScenarioDto) body: JsonText): Simulation {
    return simulate(body.value);
  }
}
