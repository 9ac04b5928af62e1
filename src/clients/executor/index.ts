// `verdict/executor`. Nothing here may import Nest or the database: a host loads it beside its own code.

export { appEnvironment } from './app-environment.js';
export type { Backend } from './backend-client.js';
export { DecisionRouter, type Route, type RouterOptions } from './decision-router.js';
export { declaresDecisionModel, type RouteAccess as DecisionAccess, Launcher, type SmartApp } from './launcher.js';
export { LOCAL_MARKER, PROTOCOL_VERSION } from './protocol.js';
export type { Registration } from './route-table.js';
