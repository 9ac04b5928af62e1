import { EMBEDDED_URL, type ModelValues } from './model-values';

export type Preset = Pick<ModelValues, 'protocol' | 'base_url' | 'model_id'>;

export const PROTOCOLS: Readonly<Record<Preset['protocol'], string>> = {
  systemone: 'System One',
  openai: 'OpenAI Decisions',
};

export const PRESETS: ReadonlyMap<string, Preset> = new Map([
  ['TypeSafe', { protocol: 'systemone', base_url: 'https://api.typesafe.ai', model_id: 'jev-latest' }],
  ['OpenAI', { protocol: 'openai', base_url: 'https://api.openai.com', model_id: 'gpt-6-luna' }],
  ['OpenRouter', { protocol: 'systemone', base_url: 'https://openrouter.ai/api/v1', model_id: '~typesafe/jev-latest' }],
]);

/** Only an admin can publish it. */
export const EMBEDDED: Preset = { protocol: 'systemone', base_url: EMBEDDED_URL, model_id: 'embedded' };
