// The rules by which no edit is lost. A tab's draft of a world lists each thing that the tab has changed.
//
// 1. A thing stays in the draft until a file holds it, or the user drops it. That the server has it is not
//    enough. The draft is kept in the browser's storage.
// 2. The page shows the server's world with the draft laid over it. Only the draft's things are ever sent, so
//    whatever else another editor or a new file brings is kept.
// 3. A thing is sent only over a value that this tab knew of. After a restart or another tab's Discard, that
//    includes the value that it had before this tab changed it.
// 4. Any other value is a collision, and so is a link without its node. The page then shows the server's
//    thing, keeps its own, and asks. It also asks before it lays edits over a file that has been rewritten.
// 5. Two new things with one id are no collision: this tab's gets another. Nor is a change to a thing that
//    this tab has only changed and changed back.
import {
  type Change,
  fits,
  inSafeOrder,
  isNumbered,
  type Key,
  numbersIn,
  renumbering,
  type Renumbering,
  supportsOf,
  type Things,
  type Update,
  type Value,
  withDependents,
} from "./things";

export interface Entry {
  /** What the user made of it. */
  now: Value;
  /** Before that, and so what a server is expected to fall back to. */
  was: Value;
  /** What the server has, as far as is known. */
  seen: Value;
  /** In requests that have had no answer, and may have arrived. */
  sent?: Value[];
  /** A link's nodes as they were, to bring them back with. */
  supports?: Change[];
  /** True while it waits for the user's answer, and false once that is no longer needed. */
  disputed?: boolean;
}

/** Where the server's world came from. */
export interface Basis {
  epoch: number;
  file: string | null;
  /** Null while it is not known. */
  stamp: string | null;
}

/** No thing has this value. It stands for what is in a save that this tab did not see being made. */
const unknown: Value = "";

/** An edit that was undone while its request is missing goes too, since only a new revision voids that. */
const isPending = ({ now, seen, sent, disputed }: Entry) => !disputed && (now !== seen || sent !== undefined);

export class Draft {
  constructor(
    public basis: Basis,
    public entries = new Map<Key, Entry>(),
  ) {}

  /** Changes the page's world, and keeps the change. */
  edit(world: Things, [key, now]: Change): void {
    const shown = world.read(key);
    const entry = this.entries.get(key) ?? { now, was: shown, seen: shown };
    const supports = supportsOf(key).map((support): Change => [support, world.read(support)]);
    if (now !== null && supports.length > 0) entry.supports = supports;
    entry.now = now;
    if (entry.disputed) entry.disputed = false;
    this.entries.set(key, entry);
    world.write(key, now);
  }

  hasPending(): boolean {
    for (const entry of this.entries.values()) if (isPending(entry)) return true;
    return false;
  }

  disputed(): Key[] {
    const keys: Key[] = [];
    for (const [key, { disputed }] of this.entries) if (disputed) keys.push(key);
    return keys;
  }

  /** What is to go to the server next. From now on it may have arrived. */
  send(most: number): Update[] {
    return this.pending()
      .slice(0, most)
      .map(([key, entry]) => {
        entry.sent = [...new Set([...(entry.sent ?? []), entry.now])];
        return { key, seen: entry.seen, now: entry.now };
      });
  }

  confirm(updates: Update[]): void {
    for (const { key, now } of updates) {
      const entry = this.entries.get(key);
      if (entry === undefined) continue;
      entry.seen = now;
      delete entry.sent;
    }
  }

  /** The request has had an answer, and changed nothing. */
  retract(updates: Update[]): void {
    for (const { key, now } of updates) {
      const entry = this.entries.get(key);
      if (entry?.sent === undefined) continue;
      entry.sent = entry.sent.filter((value) => value !== now);
      if (entry.sent.length === 0) delete entry.sent;
    }
  }

  /** Another file than before means a save, which holds whatever the server was known to have. */
  noteFile(file: string | null): void {
    if (file === this.basis.file) return;
    this.basis = { ...this.basis, file, stamp: null };
    for (const [key, entry] of this.entries) {
      if (!isPending(entry) && !entry.disputed) this.entries.delete(key);
      else entry.was = entry.seen;
    }
  }

  /** Lays the draft over a world that has just been downloaded. */
  merge(theirs: Things, basis: Basis, unsaved: boolean) {
    const isSameFile = basis.file === this.basis.file;
    const fellBack = isSameFile && (basis.epoch !== this.basis.epoch || !unsaved);
    const isRewritten = fellBack && this.basis.stamp !== null && basis.stamp !== this.basis.stamp;
    const isKnown = (entry: Entry, value: Value) =>
      value === entry.seen || Boolean(entry.sent?.includes(value)) || (fellBack && value === entry.was);
    const valueOf = (key: Key) => (theirs.holds(key) ? theirs.read(key) : null);

    const renumberings = this.renumber(theirs, (entry, value) => {
      const isOnServer = entry.seen !== null && !fellBack;
      return entry.was === null && !isOnServer && value !== entry.now && !isKnown(entry, value);
    });
    let sendsAgain = false;
    for (const [key, entry] of this.entries) {
      const value = valueOf(key);
      const wasHeld = entry.seen === entry.now && !entry.disputed;
      const isUndone = entry.now === entry.was;
      if (value === entry.now) {
        const isInFile = unsaved ? !isSameFile && wasHeld : !isSameFile || isUndone;
        if (isInFile) this.entries.delete(key);
        if (entry.disputed) entry.disputed = false;
      } else if (isRewritten || (fellBack && this.hasOtherSupports(theirs, entry))) {
        entry.disputed = true;
      } else if (isKnown(entry, value)) {
        sendsAgain ||= wasHeld;
      } else if (isUndone && wasHeld && !fellBack && entry.disputed === undefined) {
        this.entries.delete(key);
      } else {
        entry.disputed = true;
      }
      // Only a thing that this tab made may count as new, or rule 5 would make two of one.
      if (!unsaved && value !== entry.now) entry.was = value ?? (entry.disputed ? entry.was : null);
      else if (unsaved && !isSameFile) entry.was = value === entry.seen ? value : unknown;
      entry.seen = value;
      delete entry.sent;
    }
    this.disputeRemovals(theirs);
    for (const [key, entry] of this.pending()) {
      if (fits(theirs, [key, entry.now])) theirs.write(key, entry.now);
      else entry.disputed = true;
    }
    // A server with unsaved changes does not read its file again, so its world is still of the former one.
    const stamp = isSameFile && !fellBack ? (this.basis.stamp ?? basis.stamp) : basis.stamp;
    this.basis = { ...basis, stamp };
    return { renumberings, sendsAgain };
  }

  /** The changes that end the collisions in this tab's favour, as far as the world has a place for them. */
  insisting(world: Things): Change[] {
    const changes = new Map<Key, Value>();
    const disputed = [...this.entries].filter(([key, entry]) => entry.disputed && world.holds(key));
    for (const [key, { now }] of disputed) changes.set(key, now);
    for (const [, { now, supports = [] }] of disputed)
      for (const [support, value] of now === null ? [] : supports)
        if ((changes.has(support) ? changes.get(support) : world.read(support)) === null)
          changes.set(support, value);
    return withDependents(world, changes);
  }

  private pending(): [Key, Entry][] {
    const pending: [Key, Entry][] = [];
    for (const item of this.entries) if (isPending(item[1])) pending.push(item);
    return inSafeOrder(pending, ([key, { now }]) => [key, now]);
  }

  /** Ids are given out afresh after a fall back, so a link's ends may then be other nodes. */
  private hasOtherSupports(theirs: Things, { now, supports = [] }: Entry): boolean {
    const isOther = ([key, value]: Change) =>
      !this.entries.has(key) && (!theirs.holds(key) || theirs.read(key) !== value);
    return now !== null && supports.some(isOther);
  }

  private renumber(theirs: Things, isAnother: (entry: Entry, value: Value) => boolean): Renumbering[] {
    const numbered = [...this.entries].filter(([key]) => isNumbered(key) && theirs.holds(key));
    for (const [key] of numbered) theirs.nextId = Math.max(theirs.nextId, numbersIn(key)[0] + 1);
    const taken = numbered.filter(([key, entry]) => {
      const value = theirs.read(key);
      return value !== null && isAnother(entry, value);
    });
    return taken.map(([former]) => {
      const renumbered = renumbering(former, theirs.nextId++);
      const entries = [...this.entries].map(([key, entry]): [Key, Entry] => {
        const [newKey, now] = renumbered([key, entry.now]);
        const supports = entry.supports && { supports: entry.supports.map(renumbered) };
        return [newKey, newKey === key ? entry : { now, was: null, seen: null, ...supports }];
      });
      this.entries = new Map(entries);
      return renumbered;
    });
  }

  /** A node goes together with its links or not at all, so that taking theirs leaves it linked. */
  private disputeRemovals(theirs: Things): void {
    const removals = [...this.entries]
      .filter(([key, { now, seen }]) => now === null && seen !== null && isNumbered(key))
      .map(([key, entry]) => ({
        entry,
        links: theirs.dependentsOf(key).map((link) => this.entries.get(link)),
      }));
    const isOnItsWay = (entry?: Entry): entry is Entry => entry?.now === null && isPending(entry);
    for (let isSpreading = true; isSpreading;) {
      isSpreading = false;
      for (const { entry, links } of removals) {
        const parts = [entry, ...links];
        const undisputed = parts.filter(isOnItsWay);
        if (undisputed.length === parts.length) continue;
        for (const part of undisputed) isSpreading = part.disputed = true;
      }
    }
  }
}
