export const EXIT = {
  /** The server refused the request or failed at it. */
  failed: 1,
  /** The command line, or a file that it names, is wrong. */
  usage: 2,
  notLoggedIn: 3,
  unreachable: 4,
  /** The model refused, or the decision was unavailable. It never means "no". */
  noAnswer: 5,
} as const;

/** Ends a command with a message for the user, and no stack. */
export class CommandError extends Error {
  constructor(
    readonly exitCode: number,
    message: string,
  ) {
    super(message);
  }
}

export const usageError = (message: string): CommandError => new CommandError(EXIT.usage, message);
