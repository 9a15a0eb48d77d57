import { readFileSync } from "node:fs";
import { resolve } from "node:path";

/** The tests run in their own folder. */
export const samplePath = (name: string) => resolve("../../samples", name);

export const sampleTexts = (...names: string[]) =>
  Object.fromEntries(names.map((name) => [name, readFileSync(samplePath(name), "utf8")]));

/** Its wall, at x = 3 above the last row, is known only from its tileset. */
export const fence = {
  "fence.tmx": `<map orientation="orthogonal" width="7" height="5" tilewidth="16" tileheight="16">
    <tileset firstgid="1" source="..\\art/Terrain.tsx"/>
    <layer name="Tile Layer 1" width="7" height="5">
      <data encoding="csv">${"1,1,1,3,1,1,1,".repeat(4)}1,1,1,1,1,1,1</data>
    </layer>
  </map>`,
  "terrain.tsx": `<tileset name="terrain" tilewidth="16" tileheight="16" tilecount="4">
    <tile id="2"><properties><property name="collides" type="bool" value="true"/></properties></tile>
  </tileset>`,
};

const layer = (name: string, data: number[]) => ({ type: "tilelayer", name, width: 4, height: 3, data });

/** Neither layer's name says that it is the walls. */
export const garden = {
  "garden.tmj": JSON.stringify({
    type: "map",
    orientation: "orthogonal",
    width: 4,
    height: 3,
    tilewidth: 16,
    tileheight: 16,
    tilesets: [{ firstgid: 1, name: "plants", tilewidth: 16, tileheight: 16, tilecount: 1 }],
    layers: [
      layer("<b>daisies", [1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1]),
      layer("hedges", [0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0]),
    ],
  }),
};
