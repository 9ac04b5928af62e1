import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { PACKAGE } from '../platform/package-info.js';

export function openApiDocument(app: INestApplication): OpenAPIObject {
  const outline: Omit<OpenAPIObject, 'paths'> = new DocumentBuilder()
    .setTitle('Verdict')
    .setDescription(PACKAGE.description)
    .setVersion(PACKAGE.version)
    .addBearerAuth({ type: 'http', bearerFormat: 'A login token or an API key' })
    .build();
  return SwaggerModule.createDocument(app, outline);
}

/** The page at `/docs`, and the document itself at `/docs-json`. It is built when first asked for. */
export function serveOpenApi(app: INestApplication): void {
  // The page would otherwise send the document's address to an outside validator.
  SwaggerModule.setup('docs', app, () => openApiDocument(app), {
    customSiteTitle: 'Verdict API',
    swaggerOptions: { validatorUrl: null },
  });
}
