import { signal } from "@preact/signals";
import {
  type Change,
  fits,
  inSafeOrder,
  type Key,
  type Renumbering,
  type Things,
  type Value,
} from "./things";

/** The edits of one stroke or drag share one, and are undone together. */
export type Gesture = symbol;

interface Step {
  gesture: Gesture;
  changes: Map<Key, { before: Value; after: Value }>;
}

/** What this page has done to a world. Undoing is an edit like any other, and so outlasts a save. */
export class History {
  readonly done = signal<readonly Step[]>([]);
  readonly undone = signal<readonly Step[]>([]);

  /** Before the world is changed. */
  note(world: Things, changes: Change[], gesture: Gesture): void {
    let step = this.done.value.at(-1);
    if (step?.gesture !== gesture)
      this.done.value = [...this.done.value, (step = { gesture, changes: new Map() })];
    if (this.undone.value.length > 0) this.undone.value = [];
    for (const [key, after] of changes)
      step.changes.set(key, { ...(step.changes.get(key) ?? { before: world.read(key) }), after });
  }

  /** Returns how many things stay as they are, because someone else has changed or used them since. */
  step(direction: "undo" | "redo", world: Things, apply: (change: Change) => void): number {
    const [from, to] = direction === "undo" ? [this.done, this.undone] : [this.undone, this.done];
    const last = from.value.at(-1);
    if (last === undefined) return 0;
    const changes: Step["changes"] = new Map();
    for (const [key, { before, after }] of inSafeOrder(last.changes, ([key, { before }]) => [key, before])) {
      if (!fits(world, [key, before]) || world.read(key) !== after) continue;
      apply([key, before]);
      changes.set(key, { before: after, after: before });
    }
    from.value = from.value.slice(0, -1);
    if (changes.size > 0) to.value = [...to.value, { gesture: Symbol(), changes }];
    return last.changes.size - changes.size;
  }

  /** As if the thing had been left at `kept` instead of the value that the server refused. */
  withdraw([key, refused]: Change, kept: Value): void {
    const step = this.done.value.findLast(({ changes }) => changes.get(key)?.after === refused);
    const change = step?.changes.get(key);
    if (step === undefined || change === undefined) return;
    if (change.before === kept) step.changes.delete(key);
    else change.after = kept;
    this.done.value = this.done.value.filter(({ changes }) => changes.size > 0);
  }

  renumber(renumbered: Renumbering): void {
    for (const step of [...this.done.value, ...this.undone.value])
      step.changes = new Map(
        [...step.changes].map(([former, change]) => {
          const [key, before] = renumbered([former, change.before]);
          return [key, { before, after: renumbered([former, change.after])[1] }];
        }),
      );
  }

  clear(): void {
    this.done.value = this.undone.value = [];
  }
}
