import { signal } from "@preact/signals";
import type { DraftStorage, StoredDraft } from "./stored-draft";

/** Writes one draft to the storage whenever it has changed, one write at a time. */
export class DraftKeeper {
  /** Whether the storage has the latest. */
  readonly isKept = signal(true);
  private isChanged = false;
  private writing: Promise<void> | null = null;

  /** `current` gives null when there is nothing to keep. */
  constructor(
    private readonly storage: DraftStorage,
    private readonly id: string,
    private isInStorage: boolean,
    private readonly current: () => StoredDraft | null,
    private readonly complain: (problem: unknown) => void,
  ) {}

  /** Ends when the change is written, or has failed to be. */
  changed(): Promise<void> {
    this.isChanged = true;
    return (this.writing ??= Promise.resolve().then(() => this.write()));
  }

  private async write(): Promise<void> {
    try {
      while (this.isChanged) {
        this.isChanged = false;
        const draft = this.current();
        if (draft === null && !this.isInStorage) continue;
        this.isKept.value = false;
        await (draft ? this.storage.keep(draft) : this.storage.forget(this.id));
        this.isInStorage = draft !== null;
        // Copying a large draft holds up the page, so that is done less often.
        const pause = Math.floor((draft?.entries.length ?? 0) / 1000) * 20;
        if (pause > 0) await new Promise((resume) => setTimeout(resume, Math.min(pause, 2000)));
      }
      this.isKept.value = true;
    } catch (problem) {
      this.complain(problem);
    }
    this.writing = null;
  }
}
