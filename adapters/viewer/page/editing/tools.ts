import { brushTools } from "./brushes";
import { graphTools } from "./graph-tools";
import { gridLinkTool } from "./grid-link-tool";
import { obstacleTools } from "./obstacle-tools";
import { queryTool } from "./query-tool";
import { areaTool, meshLinkTool } from "./terrain-tools";
import type { Tool, ToolContext } from "./tool";
import { troopTool } from "./troop-tool";

function editingTools(context: ToolContext): Tool[] {
  const { model } = context.world;
  if (model.kind === "grid") return [...brushTools(context, model), gridLinkTool(context, model)];
  if (model.kind === "graph") return graphTools(context, model);
  return [...obstacleTools(context, model), areaTool(context, model), meshLinkTool(context, model)];
}

export function toolsFor(context: ToolContext, editable: boolean): [Tool, ...Tool[]] {
  const takesTroops = context.world.model.kind !== "graph";
  return [
    queryTool(context),
    ...(editable ? editingTools(context) : []),
    ...(takesTroops ? [troopTool(context)] : []),
  ];
}
