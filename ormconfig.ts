// For TypeORM's command line, as in: npm run typeorm -- migration:show
// The server applies the migrations itself at start. Never use `schema:sync` or `migration:generate`: the entities
// leave out what differs between SQLite and MySQL, so both would undo it.
import { DataSource } from 'typeorm';
import { ENTITIES } from './src/server/entities.js';
import { dataSourceOptions } from './src/platform/database/data-source-options.js';
import { loadSettings } from './src/platform/settings/settings.js';

export default new DataSource(dataSourceOptions(loadSettings(process.env), ENTITIES));
