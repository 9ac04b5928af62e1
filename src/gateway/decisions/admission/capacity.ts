import { Turns, type Requester } from './turns.js';

/** A call takes one place for each so many characters that it holds while it waits. */
const CHARACTERS_IN_PLACE: number = 64 * 1024;

/** Gives back the places that a call took. */
export type ReleasePlace = () => void;

interface WaitingCall extends Requester {
  readonly holder: string;
  readonly letIn: () => void;
}

/**
 * The calls that one process has under way. A holder, such as a provider, gets a place only while it holds fewer than are
 * free: one that hangs can fill half of them, a second half of the rest, and one that holds few still finds room.
 */
export class Capacity {
  private readonly held: Map<string, number> = new Map();
  private readonly waiting: Turns<WaitingCall> = new Turns();
  private free: number;

  constructor(private readonly places: number) {
    this.free = places;
  }

  get taken(): number {
    return this.places - this.free;
  }

  /** Undefined if there is no room. */
  enter(holder: string, characters: number): ReleasePlace | undefined {
    if (!this.hasRoomFor(holder)) return undefined;
    const wanted: number = 1 + Math.floor(characters / CHARACTERS_IN_PLACE);
    this.add(holder, wanted);
    return () => {
      this.add(holder, -wanted);
      this.letInWaiting();
    };
  }

  /** Waits until there is room, or rejects with the signal's reason. */
  waitToEnter(holder: string, characters: number, requester: Requester, signal?: AbortSignal): Promise<ReleasePlace> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const release: ReleasePlace | undefined = this.enter(holder, characters);
      if (release !== undefined) return resolve(release);

      const giveUp = (): void => {
        this.waiting.delete(call);
        reject(signal!.reason as Error);
      };
      const letIn = (): void => {
        signal?.removeEventListener('abort', giveUp);
        resolve(this.enter(holder, characters)!);
      };
      const call: WaitingCall = { ...requester, holder, letIn };
      signal?.addEventListener('abort', giveUp);
      this.waiting.add(call);
    });
  }

  private letInWaiting(): void {
    const fits = ({ holder }: WaitingCall): boolean => this.hasRoomFor(holder);
    for (let call: WaitingCall | undefined; (call = this.waiting.next(fits)) !== undefined;) call.letIn();
  }

  private hasRoomFor(holder: string): boolean {
    return (this.held.get(holder) ?? 0) < this.free;
  }

  private add(holder: string, places: number): void {
    const held: number = (this.held.get(holder) ?? 0) + places;
    if (held > 0) this.held.set(holder, held);
    else this.held.delete(holder);
    this.free -= places;
  }
}
