import { type Crossing, crossings } from "../server/types";
import type { Workspace } from "../state/workspace";
import { IconButton, Menu, NumberField, Slider, Switch, TagsField } from "./controls";
import { amount } from "./format";

const brushSizes = [1, 2, 3, 5, 9, 17, 33];
const leastAreaCost = 0.01;
const terrainCosts = [0.5, 2, 3, 4, 8, 16];

function Notches(props: { label: string; values: number[]; chosen: { value: number } }) {
  const { label, values, chosen } = props;
  const choose = (index: number) => (chosen.value = values[index] ?? chosen.value);
  return (
    <Slider
      label={label}
      least={0}
      most={values.length - 1}
      step={1}
      value={values.indexOf(chosen.value)}
      shown={amount(chosen.value)}
      change={choose}
    />
  );
}

export function ToolBar({ workspace }: { workspace: Workspace }) {
  const { tools, brush, oneWay, linkCost, crossing, areaCost, tags, obstacleHeight } = workspace;
  const tool = workspace.tool.value;
  const isGrid = workspace.world.model.kind === "grid";
  const isLinking = tool.name === "links" && workspace.world.model.kind !== "graph";
  const isBrush = isGrid && ["wall", "floor", "cost"].includes(tool.name);
  return (
    <div class="tool-bar">
      <div class="segments" role="group" aria-label="Tools">
        {tools.map((candidate) => (
          <button
            key={candidate.name}
            aria-pressed={candidate === tool}
            aria-label={candidate.label}
            onClick={() => workspace.useTool(candidate)}
          >
            {candidate.label} <kbd>{candidate.key.toUpperCase()}</kbd>
          </button>
        ))}
      </div>
      {isBrush && <Notches label="Brush" values={brushSizes} chosen={brush.size} />}
      {tool.name === "cost" && <Notches label="Cost" values={terrainCosts} chosen={brush.cost} />}
      {tool.name === "links" && (
        <Switch label="One way" value={oneWay.value} change={(on) => (oneWay.value = on)} />
      )}
      {isLinking && (
        <NumberField
          label="Link cost"
          placeholder="length"
          value={linkCost.value}
          change={(cost) => (linkCost.value = cost && Math.max(cost, 0))}
        />
      )}
      {isLinking && (
        <Menu
          label="Crossing"
          title="How agents take it"
          value={crossing.value}
          items={crossings.map((value) => ({ value }))}
          change={(chosen) => (crossing.value = chosen as Crossing)}
        />
      )}
      {["obstacles", "polygon"].includes(tool.name) && obstacleHeight.value !== undefined && (
        <NumberField
          label="Height"
          value={obstacleHeight.value}
          change={(height = 0) => height > 0 && (obstacleHeight.value = height)}
        />
      )}
      {tool.name === "areas" && (
        <NumberField
          label="Area cost"
          value={areaCost.value}
          change={(cost) => (areaCost.value = Math.max(cost ?? 1, leastAreaCost))}
        />
      )}
      {(isLinking || tool.name === "areas") && (
        <TagsField label="Tags" value={tags.value} change={(chosen) => (tags.value = chosen)} />
      )}
      <span class="hint" title={tool.hint}>
        {tool.hint}
      </span>
      <IconButton icon="fit" label="Fit the world (F)" press={() => workspace.fit()} />
    </div>
  );
}
