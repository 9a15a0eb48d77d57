import { signal } from "@preact/signals";
import { exchange, messageOf } from "../server/client";
import type { Drop } from "../world/drop";
import type { StoredDraft } from "../world/stored-draft";
import { type Surroundings, WorkingCopy } from "../world/working-copy";
import { BrowserDrafts } from "./browser-drafts";
import { notify } from "./notices";

/**
 * This tab's copies of worlds: the one on show, and each that has a draft. The drafts of several closed tabs
 * may be of one world; they then go on side by side, as the tabs did.
 */
export class Copies {
  readonly all = signal<readonly WorkingCopy[]>([]);
  /** Drafts whose worlds have not opened yet, or cannot. */
  readonly waiting = signal<readonly StoredDraft[]>([]);
  private readonly storage = new BrowserDrafts();
  private readonly around: Surroundings = { exchange, storage: this.storage, notify };
  private readonly turns = new Map<string, Promise<unknown>>();
  private readonly claimed = this.storage.claim().then(
    (drafts) => void (this.waiting.value = drafts),
    (problem: unknown) => notify(`The browser's storage cannot be read: ${messageOf(problem)}`, "error"),
  );

  of(name: string): WorkingCopy[] {
    return this.all.value.filter((copy) => copy.name === name && !copy.isGone.value);
  }

  /** The worlds for which this tab keeps edits. */
  drafted(): string[] {
    const opened = this.all.value.filter((copy) => copy.hasDraft.value).map(({ name }) => name);
    return [...opened, ...this.waiting.value.map(({ world }) => world)];
  }

  /** Whether leaving now would lose an edit, or leave one where the server's other users cannot see it. */
  needsThePage(): boolean {
    return this.all.value.some(
      (copy) =>
        copy.unsent.value ||
        copy.disputed.value.length > 0 ||
        (copy.hasDraft.value && !copy.keeper.isKept.value),
    );
  }

  open(name: string, dropped?: Drop): Promise<WorkingCopy> {
    return this.inTurn(name, async () => {
      await this.resume(name);
      for (const copy of this.of(name)) await copy.check();
      return this.of(name)[0] ?? this.add(await WorkingCopy.open(this.around, name, undefined, dropped));
    });
  }

  /** Brings every draft up to date. One whose world does not open says why when that is chosen. */
  async check(): Promise<void> {
    await this.claimed;
    for (const { world } of this.waiting.value)
      await this.inTurn(world, () => this.resume(world)).catch(() => undefined);
    for (const copy of this.all.value) await copy.check();
  }

  async forgetWaiting(name: string): Promise<void> {
    const meant = this.waiting.value.filter(({ world }) => world === name);
    this.waiting.value = this.waiting.value.filter(({ world }) => world !== name);
    for (const { id } of meant) await this.storage.forget(id);
  }

  /** Lets go of those that hold nothing. */
  tidy(...wanted: (WorkingCopy | undefined)[]): void {
    this.all.value = this.all.value.filter((copy) => wanted.includes(copy) || copy.hasDraft.value);
  }

  private add(copy: WorkingCopy): WorkingCopy {
    this.all.value = [...this.all.value, copy];
    return copy;
  }

  private async resume(name: string): Promise<void> {
    await this.claimed;
    for (const draft of this.waiting.value.filter(({ world }) => world === name)) {
      this.add(await WorkingCopy.open(this.around, name, draft));
      this.waiting.value = this.waiting.value.filter((other) => other !== draft);
    }
  }

  private inTurn<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const result = (this.turns.get(name) ?? Promise.resolve()).then(work, work);
    // Not the result itself, which would keep a world in memory.
    this.turns.set(
      name,
      result.then(
        () => undefined,
        () => undefined,
      ),
    );
    return result;
  }
}
