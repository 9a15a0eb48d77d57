// Dropped files, as the page sorts them and the server reads them, without a browser.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import type { Path, Preview, Query, Summary } from "../../../adapters/viewer/page/server/types";
import { bodyOf, type Drop, type DropChoices, sortFiles } from "../../../adapters/viewer/page/world/drop";
import { modelOf } from "../../../adapters/viewer/page/world/model";
import { fence, sampleTexts } from "./files";
import { type Server, serve } from "./server";
import { hall, yard } from "./worlds";

type Texts = Record<string, string>;

const sorted = (texts: Texts) =>
  sortFiles(Object.entries(texts).map(([name, text]) => ({ name, bytes: new Blob([text]) })));

async function send<Answer>(
  server: Server,
  route: string,
  drop: Drop | undefined,
  choices: DropChoices = {},
) {
  assert.ok(drop);
  const response = await fetch(`${server.url}/v1/${route}`, {
    method: "POST",
    body: bodyOf({ ...drop, choices }),
  });
  return (await response.json()) as Answer & { message?: string };
}

const open = async (server: Server, name: string, texts: Texts, choices?: DropChoices) =>
  send<Summary>(server, `worlds/${name}/drop`, (await sorted(texts)).drops[0], choices);

test("files that are dropped together are sorted into worlds, and strays say what they are", async () => {
  const names = "a.map A.map.scen b.gr b.co b.p2p c.tmx c.tsx c.png keep.json keep.obj house.obj lone.co";
  const { drops, strays } = await sorted({
    ...Object.fromEntries(names.split(" ").map((name) => [name, ""])),
    "tiles.json": '{"tilecount": 4}',
  });
  assert.deepEqual(
    drops.map(({ files }) => files.map(({ name }) => name).join(" ")),
    [
      "a.map A.map.scen",
      "b.gr b.co b.p2p",
      "c.tmx c.tsx tiles.json",
      "keep.json c.tsx tiles.json keep.obj",
      "house.obj",
    ],
  );
  assert.deepEqual(strays, [["lone.co", "it holds coordinates, so drop it together with its .gr file."]]);
});

test("an LDtk project takes its separate levels along, and a level alone is a world", async (t) => {
  const level = { identifier: "Hall", worldX: 0, worldY: 0, pxWid: 24, pxHei: 8 };
  const walls = { __identifier: "Walls", __type: "IntGrid", __gridSize: 8, __cWid: 3, __cHei: 1 };
  const alone = {
    "Hall.ldtkl": JSON.stringify({ ...level, layerInstances: [{ ...walls, intGridCsv: [0, 1, 0] }] }),
  };
  const project = JSON.stringify({ levels: [{ ...level, externalRelPath: "keep/Hall.ldtkl" }] });
  const whole = { ...alone, "keep.ldtk": project };
  assert.deepEqual(
    (await sorted(whole)).drops.map((drop) => drop.open),
    ["keep.ldtk"],
  );
  const server = await serve(t, {});
  assert.equal((await open(server, "whole", whole)).free_cells, 2);
  assert.equal((await open(server, "alone", alone)).free_cells, 2);
});

test("a map finds its tileset among the dropped files and nowhere else, and says when it is missing", async (t) => {
  const server = await serve(t, { files: { "terrain.tsx": fence["terrain.tsx"] } });
  const costOn = async (world: string) =>
    (await server.ask<Path>(`${world}/path`, { from: [0, 0], to: [6, 0] })).cost ?? 0;
  await open(server, "whole", fence);
  assert.ok(Math.abs((await costOn("whole")) - (6 + 4 * Math.SQRT2)) < 1e-6);
  const dear = {
    ...fence,
    "terrain.tsx": fence["terrain.tsx"].replace(/name="collides".*?\//, 'name="cost" value="5"/'),
  };
  await open(server, "dear", dear);
  await open(server, "level", dear, { costs: [""] });
  assert.deepEqual([await costOn("dear"), await costOn("level")], [10, 6]);
  const onDisk = fence["fence.tmx"].replace(/source=".*?"/, `source="${join(server.folder, "terrain.tsx")}"`);
  await open(server, "bare", { "fence.tmx": onDisk });
  assert.equal(await costOn("bare"), 6);
  assert.match(String((await server.ask<Summary>("bare")).notices), /terrain\.tsx.*not among the files/);
});

test("a graph finds its coordinates and its queries, and a drop takes no world's place", async (t) => {
  const server = await serve(t, yard);
  const roads = sampleTexts("roads.gr", "roads.co", "roads.p2p");
  assert.match(
    (await open(server, "roads", sampleTexts("roads.gr"))).message ?? "",
    /drop its \.co file together/,
  );
  for (const name of ["yard", "yard.map"])
    assert.match((await open(server, name, roads)).message ?? "", /already a world/);
  assert.ok((await open(server, "roads", roads)).positioned);
  const { queries } = await server.ask<{ queries: Query[] }>("roads/queries");
  assert.equal(queries.length, roads["roads.p2p"]?.match(/^q /gm)?.length);
});

test("the kind and the radius are those that were chosen, and choices that do not apply are refused", async (t) => {
  const server = await serve(t, {});
  assert.equal((await open(server, "nodes", yard.files, { as: "graph" })).nodes, 89);
  for (const [radius, status] of [
    [0.25, "SUCCESS"],
    [0.75, "ERROR_NO_PATH"],
  ] as const) {
    await open(server, status, yard.files, { as: "mesh", radius });
    assert.equal((await server.ask<Path>(`${status}/path`, { from: [2, 4], to: [9, 4] })).status, status);
  }
  const refusals: [Texts, DropChoices, RegExp][] = [
    [yard.files, { radius: 1 }, /only a mesh takes a radius/],
    [yard.files, { walls: ["a"] }, /only a tile map/],
    [yard.files, { spacing: 1 }, /only a level/],
    [hall.files, { as: "grid" }, /cannot be used as a grid/],
    [hall.files, { radius: 50 }, /no ground is left/],
    [sampleTexts("house.obj"), { spacing: 0.001 }, /columns/],
  ];
  for (const [texts, choices, cause] of refusals)
    assert.match((await open(server, "no", texts, choices)).message ?? "", cause);
});

const data = process.env.CAIRN_DATA;

test("every public tile map opens, as it is or with a layer that is offered", { skip: !data }, async (t) => {
  const server = await serve(t, {});
  const paths = ["tiled", "defold"].flatMap((folder) =>
    readdirSync(join(data ?? "", folder), { recursive: true, encoding: "utf8" }).map((name) =>
      join(data ?? "", folder, name),
    ),
  );
  let maps = 0;
  for (const [folder, names] of groupedByProject(
    paths.filter((path) => /\.(tm[xj]|tsx|tx|json|tilemap)$/.test(path)),
  )) {
    const files = names.map((path) => ({ name: basename(path), bytes: new Blob([readFileSync(path)]) }));
    for (const drop of (await sortFiles(files)).drops) {
      const { content, layers } = await send<Preview>(server, "preview", drop);
      const choices = content
        ? {}
        : {
            walls: layers
              .filter(({ tiles, objects }) => tiles + objects > 0)
              .slice(-1)
              .map(({ name }) => name),
          };
      const chosen = await send<Preview>(server, "preview", drop, choices);
      assert.ok(chosen.content, `${folder}/${drop.open}: ${chosen.problem ?? ""}`);
      assert.equal(
        (await send<Summary>(server, `worlds/map${++maps}/drop`, drop, choices)).kind,
        modelOf(chosen.content).kind,
      );
    }
  }
  assert.equal(maps, 28);
});

function groupedByProject(paths: string[]): Map<string, string[]> {
  const projectOf = (path: string) => dirname(path).replace(/\/templates$/, "");
  return new Map(
    paths.map((path) => [projectOf(path), paths.filter((other) => projectOf(other) === projectOf(path))]),
  );
}
