// Seeded sequences of edits, tabs and failures. The model is a list of what each user may still count on.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { seeded } from "../../../adapters/viewer/example/random";
import { type Dice, type Facts, type Playground, playgrounds } from "./playgrounds";
import { type Server, serve } from "./server";
import { Tab } from "./tab";

const seeds = Number(process.env.CAIRN_VIEWER_SEEDS ?? 8);
const stepsPerSeed = 60;

function diceFor(seed: number): Dice {
  const random = seeded(seed);
  let marks = 100;
  return { below: (limit) => Math.floor(random() * limit), fresh: () => ++marks };
}

const thingOf = (fact: string) => fact.split(" = ")[0] ?? "";
const factAbout = (facts: Facts, thing: string) => [...facts].find((fact) => thingOf(fact) === thing) ?? null;
const isTrue = (facts: Facts, thing: string, fact: string | null) =>
  fact === null ? factAbout(facts, thing) === null : facts.has(fact);

class User {
  /** By thing: what it was before this user changed it, and what they made of it. */
  readonly owed = new Map<string, { before: string | null; fact: string | null }>();
  readonly touched = new Set<string>();
  /** Where two tabs bring back one thing, both may be kept. Removing one then leaves the other. */
  readonly twins = new Set<string>();

  constructor(readonly tab: Tab) {}

  /** What was changed and changed back is owed to nobody. */
  missingFrom(facts: Facts): string[] {
    const isMissing = (thing: string, { before, fact }: { before: string | null; fact: string | null }) =>
      fact !== before && !isTrue(facts, thing, fact) && !(fact === null && this.twins.has(thing));
    return [...this.owed].filter(([thing, debt]) => isMissing(thing, debt)).map(([thing]) => thing);
  }
}

class Trial {
  readonly log: string[] = [];
  readonly seen = { questions: 0, merges: 0 };
  private readonly users: User[] = [];
  private fileVersion = 0;
  private latestSave: string | undefined;

  constructor(
    private readonly server: Server,
    private readonly ground: Playground,
    private readonly world: string,
    private readonly dice: Dice,
  ) {}

  async run(): Promise<void> {
    this.writeFile();
    for (let count = 2 + this.dice.below(2); count > 0; --count)
      this.users.push(new User(await new Tab(this.server, this.world).load()));
    for (let step = 0; step < stepsPerSeed; ++step) {
      const index = this.dice.below(this.users.length);
      const user = this.users[index] ?? assert.fail();
      const actions = this.actionsOf(user).flatMap(([weight, ...action]) =>
        Array<typeof action>(weight).fill(action),
      );
      const [name, act] = actions[this.dice.below(actions.length)] ?? assert.fail();
      this.log.push(`tab ${index}: ${name}`);
      await act();
      await user.tab.idle();
      this.releaseWhatIsSaved();
    }
    await this.audit();
    await this.server.ask(`${this.world}/unload`, {});
  }

  private actionsOf(user: User): [weight: number, name: string, act: () => unknown][] {
    const { tab } = user;
    const edit = () => this.watch(user, () => tab.copy.edit(this.ground.edit(tab.copy.model, this.dice)));
    return [
      [16, "edit", edit],
      [3, "undo", () => this.watch(user, () => tab.copy.step("undo"))],
      [1, "redo", () => this.watch(user, () => tab.copy.step("redo"))],
      [4, "check", () => tab.copy.check()],
      [2, "edit during the next download", () => (tab.duringDownload = edit)],
      [3, "lose or regain the line", () => (tab.isOffline = !tab.isOffline)],
      [2, "lose the next reply", () => (tab.mishap = "lost reply")],
      [1, "hold up the next request", () => (tab.mishap = "late")],
      [1, "deliver late requests", () => tab.deliver()],
      [2, "reload", () => this.mended(tab).load()],
      [2, "save", () => tab.copy.save()],
      [
        1,
        "discard",
        () =>
          this.mended(tab)
            .copy.discard()
            .then(() => user.owed.clear()),
      ],
      [2, "restart the server", () => this.restart()],
      [3, "audit", () => this.audit()],
    ];
  }

  private mended(tab: Tab): Tab {
    return Object.assign(tab, { isOffline: false, mishap: null, duringDownload: null });
  }

  /** Whatever the page shows to have changed is owed to the user from now on. */
  private watch(user: User, act: () => void): void {
    const before = this.ground.factsOfPage(user.tab.copy.model);
    this.noteTwins(before);
    act();
    const after = this.ground.factsOfPage(user.tab.copy.model);
    const come = new Set([...after].filter((fact) => !before.has(fact)));
    const gone = new Set([...before].filter((fact) => !after.has(fact)));
    for (const thing of new Set([...come, ...gone].map(thingOf))) {
      const first = user.owed.get(thing) ?? { before: factAbout(gone, thing) };
      user.owed.set(thing, { before: first.before, fact: factAbout(come, thing) });
      for (const part of thing.split("~")) user.touched.add(part);
      this.log.push(`  ${factAbout(come, thing) ?? `no ${thing}`}`);
    }
  }

  private noteTwins(facts: Facts): void {
    const things = [...facts].map(thingOf);
    for (const thing of things.filter((thing, index) => things.indexOf(thing) < index))
      for (const { twins } of this.users) twins.add(thing);
  }

  private writeFile(): void {
    writeFileSync(
      join(this.server.folder, `${this.world}.json`),
      JSON.stringify(this.ground.file(this.fileVersion)),
    );
  }

  private async restart(): Promise<void> {
    await this.server.kill();
    if (this.latestSave === undefined && this.dice.below(4) === 0) {
      this.log.push(`  with version ${++this.fileVersion} of the file`);
      this.writeFile();
      this.release(this.ground.file(this.fileVersion));
    }
    await this.server.start();
  }

  private releaseWhatIsSaved(): void {
    const saves = readdirSync(this.server.folder).filter((name) => name.startsWith(`${this.world}_`));
    const latest = saves.sort().at(-1);
    if (latest === undefined || latest === this.latestSave) return;
    this.latestSave = latest;
    this.log.push("  saved");
    this.release(JSON.parse(readFileSync(join(this.server.folder, latest), "utf8")));
  }

  private release(file: unknown): void {
    const facts = this.ground.factsOfFile(file as never);
    for (const { owed } of this.users)
      for (const [thing, { fact }] of owed) if (isTrue(facts, thing, fact)) owed.delete(thing);
  }

  /** The tabs must come to rest, and all show the server's world. */
  private async settle(): Promise<Facts> {
    const revisions = () => String(this.users.map(({ tab }) => tab.copy.revision.value));
    for (let round = 0, former = ""; former !== revisions(); ++round) {
      assert.ok(round < 6, "the tabs go on overwriting each other");
      former = revisions();
      for (const { tab } of this.users) await this.mended(tab).copy.check();
    }
    const facts = this.ground.factsOfFile(await this.server.ask(`${this.world}/content`));
    this.noteTwins(facts);
    for (const { tab } of this.users) assert.deepEqual(this.ground.factsOfPage(tab.copy.model), facts);
    return facts;
  }

  private async audit(): Promise<void> {
    let facts = await this.settle();
    const original = this.ground.factsOfFile(this.ground.file(this.fileVersion) as never);
    const isTouched = (fact: string) =>
      this.users.some(({ touched }) =>
        thingOf(fact)
          .split("~")
          .some((part) => touched.has(part)),
      );
    const untouched = (all: Facts) => new Set([...all].filter((fact) => !isTouched(fact)));
    assert.deepEqual(untouched(facts), untouched(original));
    if (this.users.filter((user) => user.owed.size > 0 && user.missingFrom(facts).length === 0).length > 1)
      ++this.seen.merges;

    for (const [index, user] of this.users.entries()) {
      const { copy } = user.tab;
      if (copy.disputed.value.length === 0) {
        assert.deepEqual(user.missingFrom(facts), [], `tab ${index} has lost these without a word`);
        continue;
      }
      ++this.seen.questions;
      const isContested = this.users.some(
        (other) => other !== user && [...other.touched].some((part) => user.touched.has(part)),
      );
      assert.ok(isContested || this.fileVersion > 0, `tab ${index} asks about what nobody else has touched`);
      const insists = this.dice.below(2) === 0;
      this.log.push(`  tab ${index} ${insists ? "keeps" : "drops"} ${String(copy.disputed.value)}`);
      const asksAboutRemoval = user.tab.stored?.entries.some(
        ([, { now, disputed }]) => disputed && now === null,
      );
      if (insists) {
        for (const thing of user.missingFrom(facts))
          Object.assign(user.owed.get(thing) ?? {}, { before: factAbout(facts, thing) });
        this.watch(user, () => copy.keepMine());
      } else {
        for (const thing of user.missingFrom(facts)) user.owed.delete(thing);
        copy.takeTheirs();
      }
      // The id of a thing that was added and removed may have gone to another, which the question is then about.
      const isAdded = (thing: string) => thing.split("~").some((part) => factAbout(original, part) === null);
      for (const [thing, { fact }] of user.owed)
        if (asksAboutRemoval && fact === null && isAdded(thing)) user.owed.delete(thing);
      await copy.check();
      assert.deepEqual(copy.disputed.value, []);
      assert.deepEqual(
        user.missingFrom(this.ground.factsOfFile(await this.server.ask(`${this.world}/content`))),
        [],
      );
      facts = await this.settle();
    }
  }
}

for (const [kind, ground] of Object.entries(playgrounds)) {
  test(`no edit to a ${kind} is lost, whatever the tabs, the line and the server do`, async (t) => {
    const server = await serve(t, {});
    const seen = { questions: 0, merges: 0 };
    for (let seed = 1; seed <= seeds; ++seed) {
      const trial = new Trial(server, ground, `seed${seed}`, diceFor(seed));
      await trial.run().catch((failure: unknown) => {
        throw new Error(`seed ${seed}:\n${trial.log.join("\n")}\n${String(failure)}`, { cause: failure });
      });
      seen.questions += trial.seen.questions;
      seen.merges += trial.seen.merges;
    }
    assert.ok(seen.questions > 0 && seen.merges > 0, "the sequences never made the tabs meet");
  });

  test(`undoing every edit to a ${kind} brings back all that it had, past saves and restarts`, async (t) => {
    const server = await serve(t, { files: { "world.json": JSON.stringify(ground.file(0)) } });
    const content = async () => {
      const { edges = [], ...rest } = await server.ask<{ edges?: object[] }>("world/content");
      return { ...rest, edges: edges.map((edge) => JSON.stringify(edge)).sort() };
    };
    const [original, { copy }, dice] = [await content(), await new Tab(server, "world").load(), diceFor(1)];
    for (let round = 0; round < 3; ++round) {
      for (let edits = 0; edits < 15; ++edits) copy.edit(ground.edit(copy.model, dice));
      await copy.save();
      assert.notDeepEqual(await content(), original);
      await server.kill();
      await server.start();
      while (copy.history.done.value.length > 0) copy.step("undo");
      await copy.check();
      assert.deepEqual(await content(), original);
    }
  });
}
