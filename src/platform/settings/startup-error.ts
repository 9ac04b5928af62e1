/** Something that the operator must put right. The server prints its message and stops. */
export class StartupError extends Error {}
