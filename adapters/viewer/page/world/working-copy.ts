import { batch, computed, signal } from "@preact/signals";
import { type Exchange, messageOf, Unreachable, worldAddress } from "../server/client";
import type { Standing, Summary } from "../server/types";
import { type Download, download, isRefusal, recreate, standingOf } from "./download";
import { type Basis, Draft } from "./draft";
import { DraftKeeper } from "./draft-keeper";
import { type Drop, dropOfContent } from "./drop";
import { type Gesture, History } from "./history";
import { type Model, takeOver } from "./model";
import { type DraftStorage, draftVersion, newDraftId, type StoredDraft } from "./stored-draft";
import { type Change, type Key, type Update, withDependents } from "./things";

/** Well within the server's limits on a request. */
const thingsPerRequest = 4000;

export interface Surroundings {
  exchange: Exchange;
  storage: DraftStorage;
  /** A notice takes the place of an earlier one on its topic. */
  notify: (text: string, tone: "news" | "error", topic?: string) => void;
}

const basisOf = ({ epoch, world, file_stamp }: Standing): Basis => ({
  epoch,
  file: world.file,
  stamp: file_stamp,
});

/** The server's world is a new one, with no file and none of the edits. */
const afterRecreation: Basis = { epoch: 0, file: null, stamp: null };

/** A world as the page has it. Edits apply here at once, and reach the server by the rules in draft.ts. */
export class WorkingCopy {
  readonly name: string;
  readonly history = new History();
  readonly standing;
  readonly summary = computed(() => this.standing.value.world);
  readonly revision = computed(() => this.summary.value.revision);
  /** Another object whenever the model has changed. */
  readonly edition = signal({});
  /** It is replaced only by one that is too unlike it for the same views and tools. */
  readonly currentModel;
  /** The server no longer has the world, and this page has nothing to keep of it. */
  readonly isGone = signal(false);
  readonly unsent = signal(false);
  /** The things that wait for `keepMine` or `takeTheirs`. */
  readonly disputed = signal<readonly Key[]>([]);
  /** Whether this page has anything that no file holds. */
  readonly hasDraft = signal(false);
  readonly unsaved = computed(() => this.hasDraft.value || this.summary.value.unsaved);
  /** The file has been rewritten, which a server with unsaved changes does not follow. */
  readonly hasNewerFile = signal(false);
  readonly keeper;
  private readonly draft;
  private downloaded = "";
  private awaitsSave = false;
  private turn = Promise.resolve();

  /** With a draft from the storage, or with the files that have just become this world. */
  static async open(around: Surroundings, name: string, stored?: StoredDraft, dropped?: Drop) {
    let basis = stored?.basis;
    const standing = await standingOf(around.exchange, name).catch((problem: unknown) => {
      if (!isRefusal(problem, 404) || !stored?.origin) throw problem;
      basis = afterRecreation;
      return recreate(around.exchange, name, stored.origin);
    });
    const first = await download(around.exchange, standing);
    const draft = new Draft(basis ?? basisOf(first.standing), new Map(stored?.entries));
    return new WorkingCopy(around, first, draft, stored?.origin ?? dropped ?? null, stored?.id);
  }

  private constructor(
    private readonly around: Surroundings,
    first: Download,
    draft: Draft,
    /** What the world is made of, if it was dropped or has no file. */
    public origin: Drop | null,
    storedId: string | undefined,
  ) {
    const id = storedId ?? newDraftId();
    this.name = first.standing.world.name;
    this.standing = signal(first.standing);
    this.currentModel = signal(first.model);
    this.draft = draft;
    this.keeper = new DraftKeeper(
      around.storage,
      id,
      storedId !== undefined,
      () => this.stored(id),
      (problem) =>
        around.notify(
          `The browser cannot store your edits, so save before you leave: ${messageOf(problem)}`,
          "error",
        ),
    );
    this.follow(first);
    if (this.unsent.value) void this.inTurn(() => this.catchUp());
  }

  get model(): Model {
    return this.currentModel.peek();
  }

  get editable(): boolean {
    return this.standing.peek().editable;
  }

  address(rest = ""): string {
    return worldAddress(this.name, rest);
  }

  /** A question for the server. If the answer is of a newer world, the page shows that world first. */
  async ask<Answer>(route: string, body: object): Promise<Answer> {
    const { text, headers } = await this.around.exchange("POST", this.address(route), JSON.stringify(body));
    if (Number(headers.get("Cairn-Revision")) > this.revision.peek() && !this.unsent.peek())
      await this.check();
    return JSON.parse(text) as Answer;
  }

  edit(changes: Iterable<Change>, gesture: Gesture = Symbol()): void {
    const { model } = this;
    const real = withDependents(model, changes).filter(
      ([key, value]) => model.holds(key) && model.read(key) !== value,
    );
    if (real.length === 0) return;
    this.editing(() => {
      this.history.note(model, real, gesture);
      for (const change of real) this.draft.edit(model, change);
    });
  }

  step(direction: "undo" | "redo"): void {
    this.editing(() => {
      const left = this.history.step(direction, this.model, (change) => this.draft.edit(this.model, change));
      if (left > 0)
        this.around.notify("What someone else has changed or linked since stays as it is.", "news");
    });
  }

  keepMine(): void {
    this.edit(this.draft.insisting(this.model));
    if (this.disputed.value.length > 0)
      this.around.notify(
        `${this.name} is now of another kind or size, and has no place for the rest.`,
        "error",
      );
  }

  takeTheirs(): void {
    for (const key of this.draft.disputed()) this.draft.entries.delete(key);
    this.publish();
  }

  /** Notices a restarted server, a changed file or another editor, and sends whatever is still unsent. */
  check(): Promise<void> {
    return this.inTurn(() => this.synchronise());
  }

  save(): Promise<void> {
    return this.inTurn(async () => {
      await this.synchronise();
      if (this.disputed.value.length > 0) throw new Error("choose first whose changes to keep.");
      if (!this.unsaved.value) return;
      this.awaitsSave = true;
      const saved = await this.post("/save");
      if (saved.revision === this.revision.value) this.noteAnswer(saved, []);
      this.announceSave(saved);
    }, "Not saved");
  }

  /** Goes back to the file, if there is one. Other tabs send their own edits again. */
  discard(): Promise<void> {
    const meant = [...this.draft.entries].map(([key, { now }]): Change => [key, now]);
    return this.inTurn(async () => {
      const hasFile = this.summary.value.file !== null;
      await this.post(hasFile ? "/revert" : "/unload").catch(async (problem: unknown) => {
        // Neither a read-only server nor a deleted file may leave the user stuck with edits.
        if (!isRefusal(problem, 403, 404)) throw problem;
        if (isRefusal(problem, 404)) await this.post("/unload").catch(() => undefined);
      });
      // What was edited while the server took its time was not meant.
      for (const [key, now] of meant)
        if (this.draft.entries.get(key)?.now === now) this.draft.entries.delete(key);
      this.awaitsSave = false;
      this.history.clear();
      if (!hasFile) this.origin = null;
      this.publish();
      await this.synchronise();
    }, "Not discarded");
  }

  /** Has the server read the rewritten file, and lays this page's edits over that. */
  loadNewerFile(): Promise<void> {
    return this.inTurn(async () => {
      await this.post("/revert");
      this.draft.basis.stamp = null;
      await this.synchronise();
    }, "Not loaded");
  }

  private editing(work: () => void): void {
    if (!this.editable) return;
    batch(() => {
      work();
      if (this.summary.value.file === null) this.origin ??= dropOfContent(this.name, this.downloaded);
      this.edition.value = {};
      this.publish();
    });
    void this.inTurn(() => this.catchUp());
  }

  private publish(): void {
    const { world, file_stamp, editable } = this.standing.peek();
    const { entries, basis } = this.draft;
    const disputed = this.draft.disputed();
    batch(() => {
      this.unsent.value = editable && this.draft.hasPending();
      if (String(disputed) !== String(this.disputed.peek())) this.disputed.value = disputed;
      this.hasDraft.value = entries.size > 0 || (this.origin !== null && basis.file === null);
      this.hasNewerFile.value =
        world.unsaved && file_stamp !== "" && file_stamp !== (basis.stamp ?? file_stamp);
    });
    void this.keeper.changed();
  }

  private stored(id: string): StoredDraft | null {
    const { basis, entries } = this.draft;
    if (!this.hasDraft.peek()) return null;
    const origin = basis.file === null ? this.origin : null;
    return { version: draftVersion, id, world: this.name, basis, origin, entries: [...entries] };
  }

  private async post(route: string, body: object = {}): Promise<Summary> {
    return JSON.parse(
      (await this.around.exchange("POST", this.address(route), JSON.stringify(body))).text,
    ) as Summary;
  }

  /** The banner tells of a lost server, so only work that the user asked for says that it failed. */
  private inTurn(work: () => Promise<void>, failure?: string): Promise<void> {
    this.turn = this.turn.then(work).catch((problem: unknown) => {
      if (failure !== undefined || !(problem instanceof Unreachable))
        this.around.notify(`${failure ?? this.name}: ${messageOf(problem)}`, "error", failure && this.name);
    });
    return this.turn;
  }

  private async synchronise(): Promise<void> {
    await this.refresh();
    await this.catchUp();
    // The answer to a save was lost, but not the save.
    if (this.awaitsSave && !this.unsaved.value) this.announceSave(this.summary.value);
  }

  private announceSave({ file }: Summary): void {
    this.awaitsSave = false;
    this.around.notify(`Saved as ${file ?? this.name}`, "news", this.name);
  }

  /** Returns whether the server's world was another than the one that this copy last heard of. */
  private async refresh(): Promise<boolean> {
    const { exchange } = this.around;
    const standing = await standingOf(exchange, this.name).catch((problem: unknown) => {
      if (!isRefusal(problem, 404)) throw problem;
      if (!this.hasDraft.value) return null;
      if (this.draft.basis.file !== null || !this.origin)
        this.origin = dropOfContent(this.name, this.downloaded);
      this.draft.basis = afterRecreation;
      return recreate(exchange, this.name, this.origin);
    });
    this.isGone.value = standing === null;
    if (standing === null) return true;
    if (standing.world.revision !== this.revision.value) {
      this.follow(await download(exchange, standing));
      return true;
    }
    const known = { ...standing, editable: this.editable };
    if (JSON.stringify(known) === JSON.stringify(this.standing.value)) return false;
    if (known.editable) this.draft.noteFile(standing.world.file);
    this.draft.basis = { ...this.draft.basis, stamp: this.draft.basis.stamp ?? standing.file_stamp };
    this.standing.value = known;
    this.publish();
    return false;
  }

  private follow({ standing, text, model }: Download): void {
    this.downloaded = text;
    // A server that takes no edits leaves the draft as it is, for one that does.
    if (standing.editable) {
      const { renumberings, sendsAgain } = this.draft.merge(model, basisOf(standing), standing.world.unsaved);
      for (const renumbered of renumberings) this.history.renumber(renumbered);
      if (sendsAgain)
        this.around.notify(`The server had lost your edits to ${this.name}, so they are sent again.`, "news");
    }
    batch(() => {
      if (standing.editable !== this.editable || !takeOver(this.model, model))
        this.currentModel.value = model;
      this.standing.value = standing;
      this.edition.value = {};
      this.publish();
    });
  }

  private async catchUp(): Promise<void> {
    // After a refusal fewer go at once, until the one at fault is alone.
    for (let most = thingsPerRequest; this.unsent.value;) {
      const updates = this.draft.send(most);
      try {
        await this.sendUpdates(updates);
        most = Math.min(2 * most, thingsPerRequest);
      } catch (problem) {
        if (isRefusal(problem, 404, 409) && (await this.refresh())) continue;
        const first = updates.find(({ seen, now }) => seen !== now);
        if (!isRefusal(problem, 400, 413) || first === undefined) throw problem;
        this.draft.retract(updates);
        if (updates.length === 1) this.withdraw(first, messageOf(problem));
        most = Math.ceil(updates.length / 2);
      }
    }
  }

  private async sendUpdates(updates: Update[]): Promise<void> {
    const { route, body } = this.model.requestFor(updates.filter(({ seen, now }) => seen !== now));
    void this.keeper.changed();
    this.noteAnswer(await this.post(route, { ...body, revision: this.revision.value }), updates);
  }

  private noteAnswer(world: Summary, updates: Update[]): void {
    this.draft.noteFile(world.file);
    this.draft.confirm(updates);
    batch(() => {
      this.standing.value = { ...this.standing.value, world };
      this.publish();
    });
  }

  private withdraw({ key, seen, now }: Update, cause: string): void {
    if (this.draft.entries.get(key)?.now !== now) return;
    this.editing(() => {
      for (const change of withDependents(this.model, [[key, seen]])) this.draft.edit(this.model, change);
      this.history.withdraw([key, now], seen);
    });
    this.around.notify(`The edit was refused: ${cause}`, "error");
  }
}
