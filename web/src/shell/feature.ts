import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { RouteObject } from 'react-router';
import type { Translated } from '../language/language';
import type { Session } from '../session/session';

/** One section of the console. The first segment of each of its addresses is listed in src/server/console.ts. */
export interface Feature {
  /** Where its link in the navigation leads. */
  readonly path: string;
  readonly label: Translated<string>;
  readonly icon: LucideIcon;
  /** Who is offered it. By default, everyone. */
  readonly isOpenTo?: (session: Session) => boolean;
  readonly routes: RouteObject[];
}

/** A route whose code is fetched when it is first opened. */
export function page<Name extends string>(
  path: string,
  load: () => Promise<Record<NoInfer<Name>, ComponentType>>,
  name: Name,
  children?: RouteObject[],
): RouteObject {
  return { path, children, lazy: async () => ({ Component: (await load())[name] }) };
}
