import { Delete, Get, HttpStatus, Inject, Param, Post, Put, type Type } from '@nestjs/common';
import { type DiscoverableDecorator, DiscoveryService } from '@nestjs/core';
import { Authenticated } from '../identity/auth/auth.guard.js';
import { savingResource } from '../platform/errors/invalid-input.js';
import { ApiController, Operation } from '../platform/http/api-controller.js';
import { JsonTextBody, QueryOf } from '../platform/http/parameters.js';
import { JsonText } from '../platform/json/json-text.js';
import { SaveOptions } from '../platform/validation/save-options.js';
import type { ResourceKind } from './resource-kind.js';
import { resourceView, resourceViews } from './resource-view.js';
import {
  API_VERSION,
  DeletedResourceDto,
  type EnvelopeDto,
  named,
  type ResourceList,
  ResourceListQuery,
  type ResourceSchemas,
  toDeletedDto,
} from './resource.dto.js';
import type { Resource } from './resource.entity.js';
import { type Found, ResourcesService, type Scope } from './resources.service.js';
import { CurrentScope, NAMESPACED } from './scope.decorator.js';

export interface ResourceRoutes<Stored extends Resource> {
  readonly kind: Type<ResourceKind<Stored>>;
  readonly plural: string;
  readonly tag: string;
  readonly schemas: ResourceSchemas;
}

/** Marks a controller whose `kind` can be applied too. */
export const ServesKind: DiscoverableDecorator<void> = DiscoveryService.createDecorator();

/** The five routes of one kind of resource. */
export function resourceController<Stored extends Resource>({
  kind: kindClass,
  plural,
  tag,
  schemas,
}: ResourceRoutes<Stored>): Type {
  @ApiController(`${NAMESPACED}/${plural}`, tag)
  @Authenticated()
  @ServesKind()
  class ResourceController {
    constructor(
      private readonly resources: ResourcesService,
      @Inject(kindClass) readonly kind: ResourceKind<Stored>,
    ) {}

    @Get()
    @Operation(`List ${plural}, by name`, schemas.list)
    async list(@CurrentScope() scope: Scope, @QueryOf() query: ResourceListQuery): Promise<ResourceList<JsonText>> {
      // Each batch is turned into text on its own too, since a thousand at once would hold the event loop.
      const { total, items } = await this.resources.page(this.kind, scope, query, async (batch, member) =>
        (await resourceViews(this.kind, batch, member)).map((view) => JsonText.of(view)),
      );
      return { apiVersion: API_VERSION, kind: `${this.kind.name}List`, total, items };
    }

    @Post()
    @Operation('Create one', schemas.resource, HttpStatus.CREATED)
    create(
      @CurrentScope() scope: Scope,
      @JsonTextBody(schemas.resource) body: JsonText,
      @QueryOf() options: SaveOptions,
    ): Promise<EnvelopeDto> {
      return this.saved(() => this.resources.create(this.kind, scope, body, options), options);
    }

    @Get(':name')
    @Operation('Read one. Its secrets read as ***', schemas.resource)
    async get(@CurrentScope() scope: Scope, @Param('name') name: string): Promise<EnvelopeDto> {
      return resourceView(this.kind, await this.resources.get(this.kind, scope, name));
    }

    @Put(':name')
    @Operation('Replace one', schemas.resource)
    replace(
      @CurrentScope() scope: Scope,
      @Param('name') name: string,
      @JsonTextBody(schemas.resource) body: JsonText,
      @QueryOf() options: SaveOptions,
    ): Promise<EnvelopeDto> {
      return this.saved(() => this.resources.replace(this.kind, scope, name, body, options), options);
    }

    @Delete(':name')
    @Operation('Delete one, and say what used it', DeletedResourceDto)
    async delete(
      @CurrentScope() scope: Scope,
      @Param('name') name: string,
      @QueryOf() options: SaveOptions,
    ): Promise<DeletedResourceDto> {
      const { message } = toDeletedDto(name, options);
      return { message, ...(await this.resources.delete(this.kind, scope, name, options)) };
    }

    private async saved(save: () => Promise<Found<Stored>>, { dryRun }: SaveOptions): Promise<EnvelopeDto> {
      const found: Found<Stored> = await savingResource(this.kind.name, save);
      // A dry run's secrets would open nothing.
      return resourceView(this.kind, dryRun ? { ...found, shownOnce: undefined } : found);
    }
  }
  return named(ResourceController, `${kindClass.name}Controller`);
}

/** The route that replaces the secrets that the server made, for a kind that has any. */
export function secretsController<Stored extends Resource>({
  kind: kindClass,
  plural,
  tag,
  schemas,
}: ResourceRoutes<Stored>): Type {
  @ApiController(`${NAMESPACED}/${plural}`, tag)
  @Authenticated()
  class SecretsController {
    constructor(
      private readonly resources: ResourcesService,
      @Inject(kindClass) private readonly kind: ResourceKind<Stored>,
    ) {}

    @Post(':name/renew-secrets')
    @Operation('Replace the secrets that the server made, and show the new ones once', schemas.resource)
    async renew(@CurrentScope() scope: Scope, @Param('name') name: string): Promise<EnvelopeDto> {
      return resourceView(this.kind, await this.resources.renewSecrets(this.kind, scope, name));
    }
  }
  return named(SecretsController, `${kindClass.name}SecretsController`);
}
