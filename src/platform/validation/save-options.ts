import { Flag } from './fields.js';

export class SaveOptions {
  @Flag({ optional: true, description: 'Check and answer as usual, but store nothing' }) dryRun: boolean = false;
}
