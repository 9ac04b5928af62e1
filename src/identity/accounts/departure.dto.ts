import { applyDecorators, HttpStatus } from '@nestjs/common';
import { ApiProperty, ApiResponse } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Operation } from '../../platform/http/api-controller.js';
import type { SaveOptions } from '../../platform/validation/save-options.js';
import type { Stop } from '../teams/departures.js';
import type { VisibleStops } from '../teams/members.service.js';

class StopUseDto {
  @ApiProperty() kind!: string;
  @ApiProperty() name!: string;
}

export class StopDto {
  @ApiProperty({ type: String, nullable: true, description: "Null for the user's own namespace" })
  group_name!: string | null;
  @ApiProperty() kind!: string;
  @ApiProperty() name!: string;
  @ApiProperty({ description: "For a decision, its status's `tiedBy`" }) reason!: string;
  @ApiProperty({ type: [StopUseDto] }) used_by!: Stop['usedBy'];
}

export class DepartureDto {
  @ApiProperty({ type: [StopDto], description: 'What ran on their access, and stops' }) stops!: StopDto[];
  @ApiProperty({ description: 'How many more stop, which you may not see' }) hidden_stops!: number;
}

export function toStopDto({ namespace, kind, name, reason, usedBy }: Stop): StopDto {
  return { group_name: namespace.kind === 'group' ? namespace.name : null, kind, name, reason, used_by: usedBy };
}

/** A route that takes access from a user, and answers with `departureReply`. */
export function DepartureOperation(summary: string): MethodDecorator {
  return applyDecorators(
    Operation(summary),
    ApiResponse({ status: HttpStatus.OK, type: DepartureDto, description: 'Something stops, or it is a dry run' }),
  );
}

/** Clients of these routes expect a 204, so they get one unless there is something to tell. */
export function departureReply(
  reply: FastifyReply,
  { stops, hidden }: VisibleStops,
  { dryRun }: SaveOptions,
): DepartureDto | undefined {
  if (!dryRun && stops.length + hidden === 0) return undefined;
  reply.status(HttpStatus.OK);
  return { stops: stops.map(toStopDto), hidden_stops: hidden };
}
