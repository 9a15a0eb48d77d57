import type { Workspace } from "../state/workspace";
import { longerSide } from "../world/geometry";
import { Section, Slider, Switch } from "./controls";
import { count, roughly } from "./format";

export function SolidPanel({ workspace }: { workspace: Workspace }) {
  const { solid, drawDistance, shownHeight, drawnNodes, world, level } = workspace;
  const span = longerSide(world.model.bounds);
  const isLimited = drawDistance.value < Infinity;
  return (
    <Section title="3D">
      <Switch label="From above" value={!solid.value} change={(on) => (solid.value = !on)} />
      {solid.value && (
        <>
          <Slider
            label="Draw distance"
            least={0.02}
            most={1}
            step={0.01}
            value={isLimited ? drawDistance.value / span : 1}
            shown={isLimited ? roughly(drawDistance.value) : "all"}
            change={(share) => (drawDistance.value = share < 1 ? share * span : Infinity)}
          />
          <Slider
            label="Cut at height"
            least={0}
            most={1}
            step={0.01}
            value={shownHeight.value}
            shown={`${Math.round(100 * shownHeight.value)}%`}
            change={(share) => (shownHeight.value = share)}
          />
          <p class="note">
            {count(drawnNodes.value)} {world.model.kind === "mesh" ? "polygons" : "nodes"} drawn.{" "}
            {level.refusal.value ??
              (level.answer.value !== null || level.busy.value ? "" : "The folder has no level for it.")}
          </p>
        </>
      )}
    </Section>
  );
}
