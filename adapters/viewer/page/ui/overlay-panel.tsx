import { type OverlayName, overlayKinds } from "../state/overlays";
import type { Workspace } from "../state/workspace";
import { Section, Switch } from "./controls";
import { count } from "./format";

/** What an overlay has found, or why it shows nothing. */
function remarkOn(name: OverlayName, { overlays, runs, to }: Workspace): string | null {
  switch (name) {
    case "goal-boxes": {
      const answer = overlays.goalBoxes.answer.value;
      if (answer?.boxes.length)
        return `${count(answer.boxes.length)} ${answer.boxes.length > 1 ? "boxes" : "box"}, round the goals that each arrow leads to.`;
      if (runs[0].preparation.answer.value?.prepared === false)
        return "The boxes come when preprocessing ends.";
      return answer ? `${runs[0].search.value.name} has no boxes here.` : "Point at a node.";
    }
    case "key-nodes":
      return overlays.keyNodes.answer.value && `${count(overlays.keyNodes.answer.value.nodes.length)} nodes.`;
    case "spatial-grid": {
      const grid = overlays.spatialGrid.answer.value;
      return (
        grid &&
        (grid.columns > 0
          ? `${count(grid.columns)} × ${count(grid.rows)} cells.`
          : "This index has no cells.")
      );
    }
    case "flow": {
      const reaching = overlays.flow.answer.value?.costs.filter((cost) => cost >= 0).length;
      if (to.value === null) return "Set a goal.";
      return (
        overlays.flow.refusal.value ??
        (reaching === undefined ? null : `${count(reaching)} nodes lead there.`)
      );
    }
    case "chunks":
      return overlays.chunks.answer.value && `${count(overlays.chunks.answer.value.chunks.length)} chunks.`;
    case "polygons":
      return null;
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
          {overlays.has(kind.name) && <Remark name={kind.name} workspace={workspace} />}
        </div>
      ))}
    </Section>
  );
}

function Remark({ name, workspace }: { name: OverlayName; workspace: Workspace }) {
  const remark = remarkOn(name, workspace);
  return remark === null ? null : <p class="note inset">{remark}</p>;
}
