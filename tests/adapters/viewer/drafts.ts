// Single cases of keeping edits, without a browser.
import assert from "node:assert/strict";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { GraphContent, GridContent, ZoneContent } from "../../../adapters/viewer/page/server/types";
import { cellValue } from "../../../adapters/viewer/page/world/grid";
import { isStoredDraft } from "../../../adapters/viewer/page/world/stored-draft";
import { cellKey, linkKey, linkValue, nodeKey } from "../../../adapters/viewer/page/world/things";
import sample from "./samples/draft-v1.json";
import { type Server, serve } from "./server";
import { Tab } from "./tab";
import { square, yard, yardMap } from "./worlds";

const paint = (tab: Tab, x: number, y = 0) => {
  tab.copy.edit([[cellKey(x, y), cellValue(true, 1)]]);
  return tab.idle();
};
const topRow = async (server: Server) => (await server.ask<GridContent>("yard/content")).rows[0];

test("two tabs that each add a node, one while it downloads, keep both and their links", async (t) => {
  const server = await serve(t, square);
  const [a, b] = [await new Tab(server, "square").load(), await new Tab(server, "square").load()];
  const add = ({ copy }: Tab, x: number, to: number) =>
    copy.edit([
      [nodeKey(4), JSON.stringify([[x, 50, 0], {}])],
      [linkKey(4, to), linkValue([{ from: 4, to }])],
    ]);
  add(b, 10, 0);
  await b.idle();
  a.duringDownload = () => add(a, 90, 3);
  await a.copy.check();
  const added = async () => {
    const { nodes, edges } = await server.ask<GraphContent>("square/content");
    return [...nodes.slice(4).map(({ x }) => x), ...edges.slice(3).map(({ from, to }) => `${from}-${to}`)];
  };
  assert.deepEqual(await added(), [10, 90, "4-0", "5-3"]);
  a.copy.step("undo");
  await a.idle();
  assert.deepEqual(await added(), [10, "4-0"]);
});

test("Discard in one tab spares the edits of another, even one that was reloaded", async (t) => {
  const server = await serve(t, yard);
  const [a, b] = [await new Tab(server, "yard").load(), await new Tab(server, "yard").load()];
  await paint(a, 0);
  await paint(b, 1);
  await a.load();
  await b.copy.discard();
  await a.copy.check();
  assert.equal(await topRow(server), "100000000000");
  assert.equal(b.stored, undefined);
});

test("a lost reply is no collision, and a save is made and told of once", async (t) => {
  const server = await serve(t, yard);
  const tab = await new Tab(server, "yard").load();
  tab.mishap = "lost reply";
  await paint(tab, 0);
  await paint(tab, 1);
  assert.deepEqual(
    [await topRow(server), tab.copy.disputed.value, tab.notices.size],
    ["110000000000", [], 0],
  );
  tab.mishap = "lost reply";
  await tab.copy.save();
  assert.match(String([...tab.notices.values()]), /^Not saved/);
  await tab.copy.check();
  assert.match(String([...tab.notices.values()]), /^Saved as yard_\d+\.json$/);
  await paint(tab, 2);
  await Promise.all([tab.copy.save(), tab.copy.save()]);
  await tab.idle();
  assert.equal(readdirSync(server.folder).filter((name) => name.startsWith("yard_")).length, 2);
  assert.equal(tab.stored, undefined);
});

test("an edit that is undone while its request is under way stays undone, and leaves nothing to save", async (t) => {
  const server = await serve(t, yard);
  const tab = await new Tab(server, "yard").load();
  tab.mishap = "late";
  await paint(tab, 0);
  tab.copy.step("undo");
  await tab.copy.save();
  await tab.deliver();
  assert.deepEqual([await topRow(server), tab.copy.unsaved.value], ["000000000000", false]);
});

test("a file that is rewritten is never masked, and one that is deleted takes no edit with it", async (t) => {
  const server = await serve(t, yard);
  const file = join(server.folder, "yard.map");
  const tab = await new Tab(server, "yard").load();
  await paint(tab, 0);
  await server.kill();
  writeFileSync(file, yardMap.replace("............", "...........@"));
  await server.start();
  await tab.copy.check();
  assert.deepEqual([await topRow(server), tab.copy.disputed.value], ["000000000001", ["cell 0 0"]]);
  tab.copy.keepMine();
  await tab.copy.check();
  assert.deepEqual([await topRow(server), tab.copy.hasNewerFile.value], ["100000000001", false]);

  writeFileSync(file, `${yardMap.replace("............", "......@.....")}\n`);
  await tab.copy.check();
  assert.ok(tab.copy.hasNewerFile.value);
  await tab.copy.loadNewerFile();
  assert.deepEqual([await topRow(server), tab.copy.hasNewerFile.value], ["100000100000", false]);

  await server.kill();
  rmSync(file);
  await server.start();
  await tab.copy.check();
  assert.equal(await topRow(server), "100000100000");

  await tab.copy.save();
  await paint(tab, 1);
  rmSync(join(server.folder, tab.copy.summary.value.file ?? ""));
  await tab.copy.discard();
  assert.deepEqual([tab.copy.isGone.value, tab.copy.hasDraft.value], [true, false]);
});

test("undoing brings back all that a zone's node had", async (t) => {
  const node = (Id: number, Connections: number[]) => ({
    Id,
    Position: { X: Id, Y: 0, Z: 2 },
    Connections,
    GridPosition: { Item1: Id, Item2: -4 },
    Surface: { kind: "ice" },
  });
  const nodes = [node(0, [1]), node(1, [0, 2]), node(2, [])];
  const server = await serve(t, { files: { "zone.json": JSON.stringify(nodes) } });
  const { copy } = await new Tab(server, "zone").load();
  copy.edit([[nodeKey(1), null]]);
  await copy.save();
  assert.equal((await server.ask<ZoneContent>("zone/content")).nodes.length, 2);
  copy.step("undo");
  await copy.check();
  assert.deepEqual((await server.ask<ZoneContent>("zone/content")).nodes, nodes);
});

test("a draft of version 1 brings back a dropped world with its edits, and is stored as it was read", async (t) => {
  const server = await serve(t, {});
  // The browser keeps a file's bytes as a Blob, which JSON can only show as text.
  const files = sample.origin.files.map(({ name, bytes }) => ({ name, bytes: new Blob([bytes]) }));
  const stored: unknown = { ...sample, origin: { ...sample.origin, files } };
  assert.ok(isStoredDraft(stored));
  const tab = await Object.assign(new Tab(server, sample.world), { stored }).load();
  const { nodes, edges } = await server.ask<GraphContent>("lane/content");
  assert.deepEqual(nodes, [
    { id: 0, x: 0, y: 0 },
    { id: 1, x: 10, y: 0 },
    { id: 2, x: 5, y: 8, name: "well" },
  ]);
  assert.deepEqual(edges, [
    { from: 0, to: 1 },
    { from: 2, to: 0, two_way: false },
  ]);
  assert.deepEqual(tab.copy.disputed.value, ["node 1"]);
  assert.deepEqual(Object.keys(tab.stored), Object.keys(sample));
  for (const other of [{ ...stored, version: 2 }, { ...stored, entries: [7] }, null])
    assert.ok(!isStoredDraft(other));
});
