/** Long work, in short steps. Between any two of them other work may have a turn, or this may be dropped. */
export type Stepwise<Result> = AsyncGenerator<void, Result, void>;

/** The same, for work that awaits nothing. */
export type SyncStepwise<Result> = Generator<void, Result, void>;
