// Worlds for random editing. Each is read as facts about named things, which owe nothing to the page's keys
// or to ids: a node goes by its name, and an obstacle by its x.
import type {
  GraphContent,
  GridContent,
  Point,
  SceneContent,
  Shape,
} from "../../../adapters/viewer/page/server/types";
import { cellValue } from "../../../adapters/viewer/page/world/grid";
import type { Model } from "../../../adapters/viewer/page/world/model";
import {
  cellKey,
  type Change,
  edgesIn,
  linkKey,
  linkValue,
  nodeKey,
  obstacleKey,
} from "../../../adapters/viewer/page/world/things";

/** `THING = VALUE`. A thing that is not there has none. */
export type Facts = Set<string>;

export interface Dice {
  below: (limit: number) => number;
  /** Another each time. */
  fresh: () => number;
}

export interface Playground {
  /** Each version differs from the others in one thing. */
  file: (version: number) => object;
  factsOfFile: (content: never) => Facts;
  factsOfPage: (model: Model) => Facts;
  edit: (model: Model, dice: Dice) => Change[];
}

const upTo = (limit: number) => Array.from({ length: limit }, (_, index) => index);
const pick = <Item>(items: Item[], dice: Dice) => items[dice.below(items.length)];

const [columns, rows] = [4, 3];
const cellFacts = (read: (x: number, y: number) => [boolean, number]) =>
  new Set(upTo(columns).flatMap((x) => upTo(rows).map((y) => `${x},${y} = ${String(read(x, y))}`)));

const grid: Playground = {
  file: (version) => ({
    format: "cairn-grid",
    width: columns,
    height: rows,
    rows: ["0000", "0100", "0000"],
    costs: [[0, 0, 1, 2 + version]],
    tags: [[1, 0, 2, [3]]],
  }),
  factsOfFile: (content: GridContent) =>
    cellFacts((x, y) => [
      content.rows[y]?.[x] === "1",
      content.costs.find(([left, row, cells]) => row === y && x >= left && x < left + cells)?.[3] ?? 1,
    ]),
  factsOfPage: (model) =>
    cellFacts((x, y) =>
      model.kind === "grid"
        ? [model.blocked[y * columns + x] === 1, model.costs[y * columns + x] ?? 0]
        : [false, 0],
    ),
  edit: (_, dice) =>
    upTo(1 + dice.below(2)).map(() => [
      cellKey(dice.below(columns), dice.below(rows)),
      dice.below(2) === 0 ? cellValue(dice.below(2) === 0, 1) : cellValue(false, dice.fresh()),
    ]),
};

function graphFacts({ nodes, edges }: Pick<GraphContent, "nodes" | "edges">): Facts {
  const nameOf = (node: number) => String(nodes.find(({ id }) => id === node)?.name);
  const links = new Map<string, string[]>();
  for (const { from, to, two_way = true, cost, tags, name } of edges) {
    const pair = [nameOf(from), nameOf(to)].sort().join("~");
    links.set(pair, [...(links.get(pair) ?? []), JSON.stringify([nameOf(from), two_way, cost, tags, name])]);
  }
  return new Set([
    ...nodes.map(({ name, x, y }) => `${String(name)} = ${x},${y}`),
    ...[...links].map(([pair, parts]) => `${pair} = ${parts.sort().join()}`),
  ]);
}

const graph: Playground = {
  file: (version) => ({
    nodes: upTo(5).map((id) => ({ id, name: `old${id}`, x: 100 * id, y: id === 0 ? version : 500 })),
    edges: [
      { from: 0, to: 1, tags: [2, 5], name: "gate" },
      { from: 1, to: 2, cost: 7, two_way: false },
      { from: 2, to: 1, cost: 7, tags: [1], two_way: false },
      { from: 2, to: 3 },
      { from: 2, to: 3, cost: 9 },
      { from: 4, to: 4, cost: 1 },
    ],
  }),
  factsOfFile: graphFacts,
  factsOfPage(model) {
    if (model.kind !== "graph") return new Set();
    const nodes = model.positions.flatMap((at, id) =>
      at ? [{ id, x: at[0], y: at[1], name: model.nameOf(id) }] : [],
    );
    const pairs = new Set(model.links.map(({ from, to }) => linkKey(from, to)));
    return graphFacts({ nodes, edges: [...pairs].flatMap((key) => edgesIn(model.read(key))) });
  },
  edit(model, dice) {
    if (model.kind !== "graph") return [];
    const ids = model.positions.flatMap((at, id) => (at ? [id] : []));
    const [from, to, mark, choice] = [pick(ids, dice), pick(ids, dice), dice.fresh(), dice.below(7)];
    if (from === undefined || to === undefined || choice < 2)
      return [[nodeKey(model.nextId), JSON.stringify([[mark, 1, 0], { name: `new${mark}` }])]];
    if (choice < 4) return [[nodeKey(from), choice === 2 ? model.placed(from, [mark, 2]) : null]];
    const key = linkKey(from, to);
    return [[key, model.read(key) === null ? linkValue([{ from, to, cost: mark }]) : null]];
  },
};

const wall = (x: number, y: number): { line: Point[] } => ({
  line: [
    [x, y],
    [x, y + 5],
  ],
});
const endOf = (shape: Shape) => ("line" in shape ? shape.line[0] : undefined) ?? [0, 0];
const wallFacts = (shapes: Shape[]) =>
  new Set(shapes.map((shape) => `${endOf(shape)[0]} = ${endOf(shape)[1]}`));

const scene: Playground = {
  file: (version) => ({
    format: "cairn-scene",
    outlines: [
      {
        polygon: [
          [
            [0, 0],
            [999, 0],
            [999, 999],
            [0, 999],
          ],
        ],
      },
    ],
    obstacles: [wall(1, 1 + version), wall(2, 1), wall(3, 1)],
  }),
  factsOfFile: (content: SceneContent) => wallFacts(content.obstacles),
  factsOfPage: (model) => wallFacts(model.kind === "mesh" ? [...model.obstacles.values()] : []),
  edit(model, dice) {
    if (model.kind !== "mesh") return [];
    const [chosen, choice] = [pick([...model.obstacles], dice), dice.below(3)];
    if (chosen === undefined || choice === 0)
      return [[obstacleKey(model.nextId), JSON.stringify(wall(dice.fresh(), 1))]];
    return [
      [obstacleKey(chosen[0]), choice === 1 ? JSON.stringify(wall(endOf(chosen[1])[0], dice.fresh())) : null],
    ];
  },
};

export const playgrounds = { grid, graph, scene };
