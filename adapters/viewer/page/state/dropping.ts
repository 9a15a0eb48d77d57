import { signal } from "@preact/signals";
import { messageOf, send, worldAddress } from "../server/client";
import type { Preview } from "../server/types";
import { isRefusal } from "../world/download";
import { bodyOf, type Drop, type DroppedFile, endingOf, sortFiles, stemOf } from "../world/drop";
import { notify } from "./notices";
import { Scope } from "./scope";

const maxDropBytes = 32 * 2 ** 20;

const previewOf = (drop: Drop) => send<Preview>("POST", "v1/preview", bodyOf(drop));
const complain = (name: string, cause: string) => notify(`${name} was not opened: ${cause}`, "error", name);

interface Destination {
  takenNames: () => Promise<Set<string>>;
  open: (name: string, drop: Drop) => Promise<void>;
}

/** Takes dropped files to the server. Those that need choices wait in line for the user. */
export class Dropping {
  readonly undecided = signal<readonly Drop[]>([]);
  readonly isOpening = signal(false);
  readonly preview = new Scope().remote(() => {
    const [drop] = this.undecided.value;
    return drop ? async () => ({ files: drop.files, ...(await previewOf(drop)) }) : null;
  });

  constructor(private readonly destination: Destination) {}

  async take(files: File[]): Promise<void> {
    const { drops, strays } = await sortFiles((await Promise.all(files.map(copyOf))).flat());
    for (const [name, cause] of strays) complain(name, cause);
    for (const drop of drops) {
      try {
        if (bodyOf(drop).size > maxDropBytes) throw new Error(tooLarge);
        if (endingOf(drop.open) === "obj") this.offer(drop);
        else await this.open(drop).catch((problem: unknown) => this.offerLayers(drop, problem));
      } catch (problem) {
        complain(drop.open, messageOf(problem));
      }
    }
  }

  offer(drop: Drop): void {
    this.undecided.value = [...this.undecided.value, drop];
  }

  choose(choices: Drop["choices"]): void {
    const [drop, ...rest] = this.undecided.value;
    if (drop) this.undecided.value = [{ ...drop, choices }, ...rest];
  }

  cancel(): void {
    this.undecided.value = this.undecided.value.slice(1);
  }

  async confirm(): Promise<void> {
    const [drop] = this.undecided.value;
    if (drop === undefined || this.isOpening.value) return;
    this.isOpening.value = true;
    try {
      await this.open(drop);
    } catch (problem) {
      complain(drop.open, messageOf(problem));
    }
    this.undecided.value = this.undecided.value.filter(({ files }) => files !== drop.files);
    this.isOpening.value = false;
  }

  private async offerLayers(drop: Drop, problem: unknown): Promise<void> {
    if (!isRefusal(problem, 400) || (await previewOf(drop)).layers.length === 0) throw problem;
    this.offer(drop);
  }

  /** It becomes an unsaved world, under a name that no other has. */
  private async open(drop: Drop): Promise<void> {
    const [taken, stem] = [await this.destination.takenNames(), stemOf(drop.open)];
    for (let copy = 1; ; ++copy) {
      const name = copy === 1 ? stem : `${stem}-${copy}`;
      if (taken.has(name)) continue;
      try {
        await send("POST", worldAddress(name, "/drop"), bodyOf(drop));
      } catch (problem) {
        if (isRefusal(problem, 409)) continue;
        throw problem;
      }
      return this.destination.open(name, drop);
    }
  }
}

const tooLarge = "it is larger than 32 MB. Copy it into the server's folder instead.";

/** A browser cannot read a file again once that has changed on disk, so its bytes are taken now. */
async function copyOf(file: File): Promise<DroppedFile[]> {
  try {
    if (file.size > maxDropBytes) throw new Error(tooLarge);
    return [{ name: file.name, bytes: new Blob([await file.arrayBuffer()]) }];
  } catch (problem) {
    const isUnreadable = problem instanceof DOMException;
    complain(
      file.name,
      isUnreadable ? "it cannot be read. If it is a folder, drop the files in it." : messageOf(problem),
    );
    return [];
  }
}
