import { Post } from '@nestjs/common';
import { CurrentCaller, OpenToApps } from '../../gateway/apps/caller.guard.js';
import type { Caller } from '../../gateway/apps/callers.service.js';
import { SdkErrorFilter } from '../../gateway/provider-apis/sdk-error.filter.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { JsonBody } from '../../platform/http/parameters.js';
import { ReceivedFeedbackDto, SendFeedbackDto } from './call.dto.js';
import { FeedbackService } from './feedback.service.js';

@ApiController('v1/feedback', 'Apps', SdkErrorFilter)
@OpenToApps()
export class FeedbackController {
  constructor(private readonly feedback: FeedbackService) {}

  @Post()
  @Operation("Say what the right answer to a question of an App's call was", ReceivedFeedbackDto)
  give(@CurrentCaller() caller: Caller, @JsonBody() body: SendFeedbackDto): Promise<ReceivedFeedbackDto> {
    return this.feedback.give(caller, body);
  }
}
