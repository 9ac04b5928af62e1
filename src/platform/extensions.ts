import { Injectable, type Type } from '@nestjs/common';
import { type DiscoverableDecorator, DiscoveryService } from '@nestjs/core';

/** A token by which an earlier module asks later ones for something, such as what they keep in a team. */
export class ExtensionPoint<Extension> {
  readonly mark: DiscoverableDecorator<Extension | undefined> = DiscoveryService.createDecorator();
}

/** Provides this class for an extension point. It must be among its module's providers. */
export function Extends<Extension>(point: ExtensionPoint<Extension>): (provider: Type<Extension>) => void {
  return point.mark(undefined);
}

/** Finds the providers of extension points. Ask once the modules are built, not in a constructor. */
@Injectable()
export class Extensions {
  constructor(private readonly discovery: DiscoveryService) {}

  of<Extension>({ mark }: ExtensionPoint<Extension>): Extension[] {
    return this.discovery.getProviders({ metadataKey: mark.KEY }).map(({ instance }) => instance as Extension);
  }
}
