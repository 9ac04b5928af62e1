import { defineConfig } from 'vite';

// The console. `npx vite build --watch` rebuilds it under a running server.
export default defineConfig({
  root: 'web',
  logLevel: 'warn',
  // The server puts a new nonce in its place for each request.
  html: { cspNonce: '__NONCE__' },
  build: {
    outDir: '../dist/console',
    emptyOutDir: true,
    // The Content-Security-Policy allows no data: address.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    license: { fileName: 'LICENSES.md' },
    // Libraries mark their files "use client", which means nothing without server rendering.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
