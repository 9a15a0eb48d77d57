import { readFileSync } from "node:fs";
// Worlds that are small enough to work out by hand.
import type { Plan } from "./viewer";

const yardRows = [
  "............",
  ".....@......",
  ".....@......",
  ".....@......",
  ".....@......",
  ".....@......",
  ".....@......",
  ".....@......",
];
export const yardMap = `type octile\nheight 8\nwidth 12\nmap\n${yardRows.join("\n")}\n`;

/** Two halves that meet at the cell (5, 0). */
export const yard = {
  files: { "yard.map": yardMap },
  plan: { bounds: [-0.5, -0.5, 11.5, 7.5], yUp: false } satisfies Plan,
};

/** Three sides of a square: 0 is at the origin, and 3 is to its right. */
export const square = {
  files: {
    "square.json": JSON.stringify({
      nodes: [
        { x: 0, y: 0 },
        { x: 0, y: 100, name: "<img src=x onerror=alert(1)>" },
        { x: 100, y: 100 },
        { x: 100, y: 0 },
      ],
      edges: [
        { from: 0, to: 1 },
        { from: 1, to: 2, cost: 150 },
        { from: 2, to: 3 },
      ],
    }),
  },
  plan: { bounds: [0, 0, 100, 100], yUp: true } satisfies Plan,
};

/** A hall with a screen in its middle, and a crate in a far corner. */
export const hall = {
  files: {
    "hall.wkt": [
      "POLYGON ((0 0, 60 0, 60 40, 0 40, 0 0))",
      "POLYGON ((28 10, 32 10, 32 30, 28 30, 28 10))",
      "POLYGON ((52 33, 58 33, 58 38, 52 38, 52 33))",
    ].join("\n"),
  },
  plan: { bounds: [0, 0, 60, 40], yUp: true } satisfies Plan,
};

/** 100 by 100 pillars, between which the mesh has 17,500 polygons. One stands at every (4i + 2, 4j + 2). */
export const colonnade = {
  files: {
    "colonnade.wkt": [
      "POLYGON ((0 0, 400 0, 400 400, 0 400, 0 0))",
      ...Array.from({ length: 10_000 }, (_, index) => {
        const [x, y] = [4 * (index % 100) + 1, 4 * Math.floor(index / 100) + 1];
        return `POLYGON ((${x} ${y}, ${x + 2} ${y}, ${x + 2} ${y + 2}, ${x} ${y + 2}, ${x} ${y}))`;
      }),
    ].join("\n"),
  },
  plan: { bounds: [0, 0, 400, 400], yUp: true } satisfies Plan,
};

/** A mesh of Detour's, with two storeys and two links. The tests run in their own folder. */
export const gallery = () => ({
  files: { "gallery.navmesh": readFileSync("../../samples/gallery.navmesh") },
});

/** Along x: a flat, a ramp from 8 to 14, and a flat at a height of 3. A shelf at that height covers the first flat's far half. */
const terraceQuads = [
  [0, 0, 0, 8, 0, 0, 8, 12, 0, 0, 12, 0],
  [8, 0, 0, 14, 0, 3, 14, 6, 3, 8, 6, 0],
  [14, 0, 3, 22, 0, 3, 22, 12, 3, 14, 12, 3],
  [0, 7, 3, 14, 7, 3, 14, 12, 3, 0, 12, 3],
  // A lintel over the first flat's near edge, which hides some of that from the camera.
  [0, 0, 2, 8, 0, 2, 8, 0, 3, 0, 0, 3],
];
export const terraceHeight = (x: number) => Math.min(Math.max((x - 8) / 2, 0), 3);
export const terrace = {
  files: {
    "terrace.obj": terraceQuads
      .map((quad) => `${quad.join(" ").replace(/\S+ \S+ \S+ ?/g, "v $&\n")}f -4 -3 -2 -1\n`)
      .join(""),
  },
  options: ["--as", "mesh", "--up", "z"],
};
