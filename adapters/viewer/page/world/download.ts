import { type Exchange, Refusal, worldAddress } from "../server/client";
import type { Content, Standing, StoreysContent } from "../server/types";
import { bodyOf, type Drop } from "./drop";
import { GridModel } from "./grid";
import { type Model, modelOf } from "./model";
import { SceneModel } from "./scene";

export interface Download {
  standing: Standing;
  text: string;
  model: Model;
}

export async function standingOf(exchange: Exchange, name: string): Promise<Standing> {
  return JSON.parse((await exchange("GET", worldAddress(name, "/standing"))).text) as Standing;
}

export const isRefusal = (problem: unknown, ...statuses: number[]) =>
  problem instanceof Refusal && statuses.includes(problem.status);

/** Makes a world again that the server has lost, unless another tab has just done so. */
export async function recreate(exchange: Exchange, name: string, origin: Drop): Promise<Standing> {
  await exchange("POST", worldAddress(name, "/drop"), bodyOf(origin)).catch((problem: unknown) => {
    if (!isRefusal(problem, 409)) throw problem;
  });
  return standingOf(exchange, name);
}

export async function download(exchange: Exchange, standing: Standing): Promise<Download> {
  const { name, kind, positioned, width = 0, height = 0 } = standing.world;
  if (!positioned) throw new Error("It has no coordinates to draw. Put a .co file beside it in the folder.");
  const hasStoreys = kind === "mesh" && standing.world.dimensions === 3;
  if (width * height > GridModel.maxCells)
    throw new Error("The viewer draws grids of up to 4,096 × 4,096 cells.");
  const { text, headers } = await exchange("GET", worldAddress(name, hasStoreys ? "/floors" : "/content"));
  const revision = Number(headers.get("Cairn-Revision"));
  // Of a later revision it is not known whether it is saved, and to doubt that loses nothing.
  const world =
    revision === standing.world.revision ? standing.world : { ...standing.world, revision, unsaved: true };
  const model = hasStoreys
    ? SceneModel.ofStoreys(JSON.parse(text) as StoreysContent, revision)
    : modelOf(JSON.parse(text) as Content);
  if (model.kind === kind) return { standing: { ...standing, world }, text, model };
  // The server was told to take the file `--as` another kind, which edits know nothing of.
  if (kind !== "mesh") throw new Error(`The viewer cannot draw a file that is served --as ${kind}.`);
  const polygons = JSON.parse((await exchange("GET", worldAddress(name, "/polygons"))).text) as Content;
  return { standing: { ...standing, world, editable: false }, text, model: modelOf(polygons) };
}
