// Files that are dropped together, and which of them belong to which world.

export interface DroppedFile {
  name: string;
  bytes: Blob;
}

/** What is left out is for the server to choose. */
export interface DropChoices {
  as?: "grid" | "graph" | "mesh";
  radius?: number;
  walls?: string[];
  walkable?: string[];
  costs?: string[];
  waypoints?: string[];
  up?: "y" | "z";
  spacing?: number;
  max_slope?: number;
  max_step?: number;
  headroom?: number;
}

/** All that the server needs to make a world, and to make it again. */
export interface Drop {
  files: DroppedFile[];
  /** The names of the world's own file, and of its sample queries. */
  open: string;
  queries?: string;
  choices: DropChoices;
}

export function bodyOf({ files, open, queries, choices }: Drop): Blob {
  const sizes = files.map(({ name, bytes }) => ({ name, size: bytes.size }));
  const head = JSON.stringify({ files: sizes, open, queries, ...choices });
  return new Blob([head, "\n", ...files.map(({ bytes }) => bytes)]);
}

/** For a world of which there is only a download. */
export function dropOfContent(name: string, text: string): Drop {
  return { files: [{ name: `${name}.json`, bytes: new Blob([text]) }], open: `${name}.json`, choices: {} };
}

export const stemOf = (name: string) => name.replace(/(?<=.)\.[^.]*$/, "");
export const endingOf = (name: string) => name.slice(stemOf(name).length + 1).toLowerCase();

const queries = "holds queries, so drop it together with its world";
const tileset = "is a tileset, so drop it together with its map";
const template = "is a template, so drop it together with its map";
const separateLevel = "is a level of an LDtk project";
const companions = new Map([
  ["scen", queries],
  ["p2p", queries],
  ["co", "holds coordinates, so drop it together with its .gr file"],
  ...["tsx", "tsj", "tilesource"].map((ending) => [ending, tileset] as const),
  ...["tx", "tj"].map((ending) => [ending, template] as const),
]);

/** What it is, unless it may hold a world. */
async function roleOf({ name, bytes }: DroppedFile, withProject: boolean): Promise<string | undefined> {
  if (endingOf(name) === "ldtkl") return withProject ? separateLevel : undefined;
  if (endingOf(name) !== "json") return companions.get(endingOf(name));
  const text = await bytes.text();
  if (/"layers"\s*:/.test(text)) return undefined;
  if (/"type"\s*:\s*"template"/.test(text)) return template;
  return /"tilecount"\s*:/.test(text) ? tileset : undefined;
}

const isPicture = ({ name }: DroppedFile) => /^(png|jpe?g|gif|bmp|webp|mtl)$/.test(endingOf(name));

/** Sorts files into worlds, each with the others that it may need. `strays` are those that no world took. */
export async function sortFiles(all: DroppedFile[]): Promise<{ drops: Drop[]; strays: [string, string][] }> {
  // A map's pictures and a level's materials come along when a whole folder is selected.
  const files = all.every(isPicture) ? all : all.filter((file) => !isPicture(file));
  const withProject = files.some(({ name }) => endingOf(name) === "ldtk");
  const roles = new Map(
    await Promise.all(files.map(async (file) => [file, await roleOf(file, withProject)] as const)),
  );
  const isCalled = (file: DroppedFile, ...names: string[]) =>
    names.some((name) => name.toLowerCase() === file.name.toLowerCase());
  const levelOf = ({ name }: DroppedFile) =>
    files.filter((file) => endingOf(name) === "json" && isCalled(file, `${stemOf(name)}.obj`));
  const levels = files.flatMap(levelOf);
  const worlds = files.filter((file) => roles.get(file) === undefined && !levels.includes(file));
  const queryFiles = files.filter((file) => roles.get(file) === queries);

  const drops = worlds.map((world): Drop => {
    const { name } = world;
    const own = queryFiles.find((file) => isCalled({ ...file, name: stemOf(file.name) }, name, stemOf(name)));
    const samples = own ?? (worlds.length === 1 ? queryFiles[0] : undefined);
    const isTileMap = /^(tmx|tmj|json|tilemap)$/.test(endingOf(name));
    const isNeeded = (file: DroppedFile) =>
      file === samples ||
      (isTileMap && [tileset, template].includes(roles.get(file) ?? "")) ||
      (endingOf(name) === "ldtk" && roles.get(file) === separateLevel) ||
      (endingOf(name) === "gr" && isCalled(file, `${stemOf(name)}.co`));
    const needed = [world, ...files.filter(isNeeded), ...levelOf(world)];
    return { files: needed, open: name, ...(samples && { queries: samples.name }), choices: {} };
  });
  const strays = files.filter((file) => !drops.some((drop) => drop.files.includes(file)));
  return {
    drops,
    strays: strays.map((file) => [file.name, `it ${roles.get(file) ?? "belongs to no world"}.`]),
  };
}
