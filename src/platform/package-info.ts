import { createRequire } from 'node:module';

export const PACKAGE: { readonly version: string; readonly description: string } = createRequire(import.meta.url)(
  '../../package.json',
) as typeof PACKAGE;
