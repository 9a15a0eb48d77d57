import type { Pointer } from "../editing/tool";
import { linkWords, tagWords } from "../flat/terrain";
import { troopColours } from "../flat/troop";
import { colours, type Rgb } from "../palette";
import type { Workspace } from "../state/workspace";
import type { SceneModel } from "../world/scene";
import { IconButton, Swatch } from "./controls";
import { amount, coordinates } from "./format";

function describeTerrain(scene: SceneModel, { point, reach }: Pointer): string[] {
  const [linkId = -1, areaId = -1] = [scene.linkAt(point, reach), scene.areaAt(point)];
  const [link, area] = [scene.links.get(linkId), scene.areas.get(areaId)];
  if (link) return [`link ${linkId}`, ...linkWords(link)];
  return area ? [`area ${areaId}`, `cost ${amount(area.cost)}`, ...tagWords(area.tags)] : [];
}

function describePointer({ hover, world: { model } }: Workspace): string {
  if (hover.value === null) return "";
  const { point, node } = hover.value;
  if (model.kind === "mesh") return [coordinates(point), ...describeTerrain(model, hover.value)].join(" · ");
  if (node === undefined) return coordinates(point);
  const place = coordinates(model.positionOf(node));
  if (model.kind === "graph") return [`Node ${node}`, model.nameOf(node), place].filter(Boolean).join(" · ");
  const tags = model.tags.get(node);
  const ground = model.blocked[node] ? "wall" : `cost ${amount(model.costs[node])}`;
  const links = model.linksAt(node).map((id) => `link ${id}`);
  return [`Cell ${place}`, ground, tags && `tags ${tags.join(", ")}`, ...links].filter(Boolean).join(" · ");
}

function PointerReadout({ workspace }: { workspace: Workspace }) {
  return (
    <output aria-label="Pointer" aria-live="off">
      {describePointer(workspace)}
    </output>
  );
}

type LegendEntry = [label: string, colour: Rgb, shape?: string];

/** Only what this world has. */
function terrainLegend({ model, world, overlays }: Workspace): LegendEntry[] {
  const [features] = [overlays.features.answer.value, world.edition.value];
  const areas = model.kind === "mesh" ? (features?.areas ?? [...model.areas.values()]) : [];
  const costs = model.kind === "grid" ? model.costs : areas.map(({ cost }) => cost);
  const links = model.kind === "graph" ? model.links : [];
  const entries: [has: boolean, ...LegendEntry][] = [
    [costs.some((cost) => cost > 1), "Dearer", colours.dear],
    [costs.some((cost) => cost < 1), "Cheaper", colours.cheap],
    [model.kind === "grid" && model.tags.size > 0, "Tagged", colours.tag],
    [areas.some(({ tags }) => tags), "Tagged", colours.tag, "dashed"],
    [links.some(({ tags }) => tags), "Tagged", colours.tag, "line"],
    [links.some(({ twoWay }) => !twoWay), "One way", colours.node, "line"],
    [
      model.kind !== "graph" && (model.links.size > 0 || Boolean(features?.links.length)),
      "Link",
      colours.tag,
      "line",
    ],
  ];
  return entries.flatMap(([has, ...entry]) => (has ? [entry] : []));
}

function legendFor({ world: { model }, crowd, troop, solid }: Workspace): LegendEntry[] {
  if (troop.running.value)
    return Object.entries(troopColours).map(([label, colour]) => [label, colour, "round"]);
  const path: LegendEntry = ["Path", colours.path, "line"];
  const search: LegendEntry[] = [["Open", colours.open], ["Closed", colours.closed], path];
  const obstacle: LegendEntry = ["Obstacle", solid.value ? colours.crate : colours.wall];
  if (model.kind !== "mesh") return search;
  if (!crowd.running.value) return [obstacle, ...search];
  if (crowd.watched.value === null) return [obstacle, path];
  return [
    ["Known", colours.wall],
    ["Misremembered", colours.outdated, "dashed"],
    ["Unseen", colours.node, "dotted"],
  ];
}

export function StatusBar({ workspace, showKeys }: { workspace: Workspace; showKeys: () => void }) {
  return (
    <footer class="status-bar">
      {[...legendFor(workspace), ...terrainLegend(workspace)].map(([label, colour, shape]) => (
        <span key={label}>
          <Swatch colour={colour} shape={shape} />
          {label}
        </span>
      ))}
      <PointerReadout workspace={workspace} />
      <IconButton icon="help" label="Keys (?)" press={showKeys} />
    </footer>
  );
}
