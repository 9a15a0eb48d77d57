import { computed, effect, signal, untracked } from "@preact/signals";
import { get, isHung, messageOf, post, Unreachable, worldAddress } from "../server/client";
import type { Listing } from "../server/types";
import type { Drop } from "../world/drop";
import { Copies } from "./copies";
import { Dropping } from "./dropping";
import { notify } from "./notices";
import { Workspace } from "./workspace";

const pollMilliseconds = 2000;
const hungMilliseconds = 2500;

function nameInAddress(): string {
  return new URLSearchParams(location.hash.slice(1)).get("world") ?? "";
}

/** The folder's worlds, and which of them is open. */
export class Shelf {
  readonly copies = new Copies();
  readonly dropping = new Dropping({
    takenNames: () => this.list().then(() => new Set(this.worlds.value?.map(({ name }) => name))),
    open: (name, drop) => this.list().then(() => this.open(name, drop)),
  });
  private readonly listed = signal<readonly Listing[] | null>(null);
  /** The server's, and those of which only this tab's edits are left. */
  readonly worlds = computed(() => {
    const [listed, drafted] = [this.listed.value, new Set(this.copies.drafted())];
    const known = listed?.map((world) => ({
      ...world,
      unsaved: drafted.delete(world.name) || world.unsaved,
    }));
    return known ? [...known, ...[...drafted].map((name) => ({ name, file: null, unsaved: true }))] : null;
  });
  readonly visible = signal(true);
  /** The world that was asked for, which may still be loading or may have failed. */
  readonly chosen = signal<string | null>(null);
  readonly workspace = signal<Workspace | null>(null);
  readonly failure = signal<string | null>(null);
  private openings = 0;
  private interrupted = false;
  private isChecking = false;

  constructor() {
    effect(() => {
      const workspace = this.workspace.value;
      if (workspace === null) return;
      const { name, currentModel, isGone } = workspace.world;
      if (currentModel.value === workspace.model && !isGone.value) return;
      untracked(() => {
        this.show(null);
        if (this.chosen.value === name) void this.open(name);
      });
    });
    addEventListener("hashchange", () => void this.open(nameInAddress()));
    addEventListener("beforeunload", (event) => {
      if (this.copies.needsThePage()) event.preventDefault();
    });
    void this.poll();
  }

  async open(name: string, dropped?: Drop): Promise<void> {
    const opening = ++this.openings;
    this.interrupted = false;
    this.chosen.value = name;
    this.failure.value = null;
    history.replaceState(null, "", `#${new URLSearchParams({ world: name }).toString()}`);
    let workspace: Workspace | null = null;
    let failure: unknown;
    try {
      workspace = await Workspace.open(await this.copies.open(name, dropped));
    } catch (problem) {
      failure = problem;
    }
    if (opening !== this.openings) return workspace?.scope.end();
    // Without a server, the world that is on show is better than none.
    this.interrupted = failure instanceof Unreachable;
    if (this.interrupted) return;
    this.failure.value = workspace === null ? messageOf(failure) : null;
    this.show(workspace);
    this.copies.tidy(workspace?.world);
  }

  /** Drops this tab's edits to a world, and has the server go back to its file. */
  async discard(name: string): Promise<void> {
    const copies = this.copies.of(name);
    try {
      await this.copies.forgetWaiting(name);
      const isUnsaved = this.listed.value?.some((world) => world.name === name && world.unsaved);
      if (copies.length === 0 && isUnsaved) await post(worldAddress(name, "/unload"));
      for (const copy of copies) await copy.discard();
      const names = (await this.list()).map((world) => world.name);
      const next = names.includes(name) ? name : names[0];
      if (next !== undefined && this.chosen.value === name && this.workspace.value === null)
        await this.open(next);
    } catch (problem) {
      notify(`Not discarded: ${messageOf(problem)}`, "error", name);
    }
  }

  isUnsaved({ name, unsaved }: Listing): boolean {
    const open = this.workspace.value?.world;
    return open?.name === name ? open.unsaved.value : unsaved;
  }

  /** It does not wait for what it starts, so that a hung server is noticed whatever else is under way. */
  async refresh(): Promise<void> {
    const timer = setTimeout(() => (isHung.value = true), hungMilliseconds);
    try {
      await this.list();
      if (!this.isChecking) void this.check();
    } catch (problem) {
      if (!(problem instanceof Unreachable)) notify(messageOf(problem), "error");
    }
    clearTimeout(timer);
    isHung.value = false;
  }

  private async check(): Promise<void> {
    this.isChecking = true;
    await this.copies.check();
    this.isChecking = false;
    const worlds = this.worlds.value ?? [];
    const first = worlds.find(({ name }) => name === nameInAddress()) ?? worlds[0];
    const wanted = this.chosen.value ?? first?.name;
    const hasOpenedSince = this.failure.value !== null && this.copies.of(wanted ?? "").length > 0;
    if (wanted !== undefined && (this.chosen.value === null || this.interrupted || hasOpenedSince))
      await this.open(wanted);
  }

  private async list(): Promise<readonly Listing[]> {
    return (this.listed.value = (await get<{ worlds: Listing[] }>("v1/worlds")).worlds);
  }

  private async poll(): Promise<void> {
    await this.refresh();
    setTimeout(() => void this.poll(), pollMilliseconds);
  }

  private show(workspace: Workspace | null): void {
    this.workspace.value?.scope.end();
    this.workspace.value = workspace;
  }
}
