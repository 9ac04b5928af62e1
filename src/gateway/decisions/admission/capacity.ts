/** A call takes one place for each so many characters that it holds while it waits. */
const CHARACTERS_IN_PLACE: number = 64 * 1024;

/** Gives a call's places back. */
export type Leave = () => void;

/**
 * The calls that one process has under way. A provider gets a place only while it holds fewer than are free: one that
 * hangs can fill half of them, a second half of the rest, and a healthy one, which holds few, still finds room.
 */
export class Capacity {
  private readonly held: Map<string, number> = new Map();
  private free: number;

  constructor(private readonly places: number) {
    this.free = places;
  }

  get taken(): number {
    return this.places - this.free;
  }

  /** Undefined if there is no room. */
  enter(provider: string, characters: number): Leave | undefined {
    if ((this.held.get(provider) ?? 0) >= this.free) return undefined;
    const wanted: number = 1 + Math.floor(characters / CHARACTERS_IN_PLACE);
    this.add(provider, wanted);
    return () => this.add(provider, -wanted);
  }

  private add(provider: string, places: number): void {
    const held: number = (this.held.get(provider) ?? 0) + places;
    if (held > 0) this.held.set(provider, held);
    else this.held.delete(provider);
    this.free -= places;
  }
}
