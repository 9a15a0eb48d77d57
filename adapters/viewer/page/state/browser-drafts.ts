// Drafts in IndexedDB. A tab holds a lock on each of its own, so those without one were left behind.
import { type IDBPDatabase, openDB } from "idb";
import { type DraftStorage, isStoredDraft, newDraftId, type StoredDraft } from "../world/stored-draft";
import { notify } from "./notices";

const ownIdsKey = "cairn-drafts";
/** The page before a reload gives up its locks a moment after this one has begun. */
const handoverMilliseconds = 2000;

export class BrowserDrafts implements DraftStorage {
  private opening: Promise<IDBPDatabase> | undefined;
  private readonly ownIds = new Set((sessionStorage.getItem(ownIdsKey) ?? "").split(" "));
  private readonly locked = new Set<string>();
  /** Browsers give no locks to a page that comes over plain HTTP from another machine. */
  private readonly locks = navigator.locks as LockManager | undefined;

  async keep(draft: StoredDraft): Promise<void> {
    await this.lock(draft.id);
    await (await this.database()).put("drafts", draft, draft.id);
  }

  async forget(id: string): Promise<void> {
    await (await this.database()).delete("drafts", id);
  }

  /** This tab's from before a reload, and those of tabs that have been closed. */
  async claim(): Promise<StoredDraft[]> {
    const claimed: StoredDraft[] = [];
    const database = await this.database();
    for (const found of (await database.getAll("drafts")) as unknown[]) {
      if (!isStoredDraft(found)) {
        notify(
          "The browser holds edits that this version of the viewer cannot read. They are left as they are.",
          "error",
        );
      } else if (this.locks === undefined) {
        claimed.push(await this.moved(found));
      } else if (await this.lock(found.id)) {
        // Its owner may have written once more before it let go.
        const latest: unknown = await database.get("drafts", found.id);
        if (isStoredDraft(latest)) claimed[this.ownIds.has(found.id) ? "unshift" : "push"](latest);
      }
    }
    return claimed;
  }

  /** It is named by the page's path, since servers behind one proxy share an origin. */
  private database(): Promise<IDBPDatabase> {
    const upgrade = (database: IDBPDatabase) => void database.createObjectStore("drafts");
    return (this.opening ??= openDB(`cairn ${location.pathname}`, 1, { upgrade }));
  }

  /** Its owner may still be open, and two tabs must not write over each other. */
  private async moved(draft: StoredDraft): Promise<StoredDraft> {
    const own = { ...draft, id: newDraftId() };
    await this.keep(own);
    await this.forget(draft.id);
    return own;
  }

  /** A lock is held until the page closes. */
  private lock(id: string): Promise<boolean> {
    const { locks } = this;
    if (locks === undefined || this.locked.has(id)) return Promise.resolve(true);
    const options = this.ownIds.has(id)
      ? { signal: AbortSignal.timeout(handoverMilliseconds) }
      : { ifAvailable: true };
    return new Promise((answer) => {
      const hold = (lock: Lock | null) => {
        answer(lock !== null);
        if (lock === null) return undefined;
        sessionStorage.setItem(ownIdsKey, [...this.locked.add(id)].join(" "));
        return new Promise(() => undefined);
      };
      locks.request(`cairn draft ${id}`, options, hold).catch(() => answer(false));
    });
  }
}
