import type { Basis, Entry } from "./draft";
import type { Drop } from "./drop";
import type { Key } from "./things";

export const draftVersion = 1;

/** A draft as the browser keeps it. The tests have a sample of each version. */
export interface StoredDraft {
  version: typeof draftVersion;
  id: string;
  world: string;
  basis: Basis;
  /** For a world without a file. */
  origin: Drop | null;
  entries: [Key, Entry][];
}

export interface DraftStorage {
  keep: (draft: StoredDraft) => Promise<void>;
  forget: (id: string) => Promise<void>;
}

export function isStoredDraft(found: unknown): found is StoredDraft {
  const { version, id, world, basis, entries } = Object(found) as Record<string, unknown>;
  const isEntry = (item: unknown) =>
    Array.isArray(item) && typeof item[0] === "string" && "now" in Object(item[1]);
  const hasNames = typeof id === "string" && typeof world === "string";
  return (
    version === draftVersion &&
    hasNames &&
    "file" in Object(basis) &&
    Array.isArray(entries) &&
    entries.every(isEntry)
  );
}

export const newDraftId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
