import { isAnswering } from "../server/client";
import { type OverlayKind, overlayKinds } from "../state/overlays";
import type { Workspace } from "../state/workspace";
import { Section, Switch } from "./controls";
import { count } from "./format";

/** What an overlay has found, or why it shows nothing. */
function remarkOn({ name, searches }: OverlayKind, workspace: Workspace): string | null {
  const { overlays, runs, to, solid } = workspace;
  const search = runs[0].search.value.name;
  const refusal = runs[0].preparation.refusal.value ?? overlays.remoteOf(name).refusal.value;
  if (refusal !== null) return refusal;
  if (solid.value && name !== "flow") return "It is drawn only from above.";
  if (!isAnswering.value && overlays.remoteOf(name).outdated.value) return "It needs the server.";
  const isEmpty =
    name === "key-nodes"
      ? !overlays.keyNodes.answer.value?.nodes.length
      : !overlays.goalBoxes.answer.value?.boxes.length;
  if (searches && isEmpty) {
    if (!searches.includes(search)) return `${search} has none; choose ${searches.join(" or ")}.`;
    if (runs[0].preparation.answer.value?.prepared === false) return "They come when preprocessing ends.";
  }
  switch (name) {
    case "goal-boxes": {
      const boxes = overlays.goalBoxes.answer.value?.boxes.length;
      if (boxes === undefined) return "Point at a node.";
      if (boxes === 0) return `${search} has no boxes here.`;
      return `${count(boxes)} ${boxes > 1 ? "boxes" : "box"}, round the goals that each arrow leads to.`;
    }
    case "key-nodes": {
      const nodes = overlays.keyNodes.answer.value?.nodes.length;
      if (nodes === undefined) return null;
      return nodes > 0 ? `${count(nodes)} nodes.` : `${search} finds none in this world.`;
    }
    case "spatial-grid": {
      const grid = overlays.spatialGrid.answer.value;
      if (grid === null) return null;
      return grid.columns > 0
        ? `${count(grid.columns)} × ${count(grid.rows)} cells.`
        : "This index has no cells.";
    }
    case "flow": {
      const reaching = overlays.flow.answer.value?.costs.filter((cost) => cost >= 0).length;
      if (to.value === null) return "Set a goal.";
      return reaching === undefined ? null : `${count(reaching)} nodes lead there.`;
    }
    case "chunks": {
      const chunks = overlays.chunks.answer.value?.chunks.length;
      if (chunks === undefined) return null;
      return chunks > 0 ? `${count(chunks)} chunks.` : "A mesh of finished polygons has no chunks.";
    }
    case "polygons":
      return overlays.polygons.answer.value?.length === 0 ? "No ground is left." : null;
  }
}

export function OverlayPanel({ workspace }: { workspace: Workspace }) {
  const { overlays, world } = workspace;
  return (
    <Section title="Overlays">
      {overlayKinds[world.model.kind].map((kind) => (
        <div key={kind.name}>
          <Switch
            label={kind.label}
            value={overlays.has(kind.name)}
            change={(on) => overlays.show(kind, on)}
          />
          {overlays.has(kind.name) && <Remark kind={kind} workspace={workspace} />}
        </div>
      ))}
    </Section>
  );
}

function Remark({ kind, workspace }: { kind: OverlayKind; workspace: Workspace }) {
  const remark = remarkOn(kind, workspace);
  return remark === null ? null : <p class="note inset">{remark}</p>;
}
