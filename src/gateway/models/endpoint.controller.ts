import { Post } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { JsonBody } from '../../platform/http/parameters.js';
import { OneOf, Text } from '../../platform/validation/fields.js';
import { PROTOCOL_NAMES, type ProtocolName } from '../catalog/model-document.js';
import { Protocols } from '../decisions/protocols/protocols.js';

class BaseUrlDto {
  @OneOf(PROTOCOL_NAMES) protocol!: ProtocolName;
  @Text({ max: 2000 }) base_url!: string;
}

class EndpointDto {
  @ApiProperty() endpoint!: string;
}

@ApiController('api/models/resolve-endpoint', 'Models')
@Authenticated()
export class EndpointController {
  constructor(private readonly protocols: Protocols) {}

  @Post()
  @Operation('The endpoint that a model with this base URL would call. Nothing is called', EndpointDto)
  resolve(@JsonBody() { protocol, base_url }: BaseUrlDto): EndpointDto {
    return { endpoint: this.protocols.endpointFor(protocol, base_url, ['base_url']) };
  }
}
