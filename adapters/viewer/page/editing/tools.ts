import { brushTools } from "./brushes";
import { graphTools } from "./graph-tools";
import { gridLinkTool } from "./grid-link-tool";
import { obstacleTools } from "./obstacle-tools";
import { queryTool } from "./query-tool";
import { areaTool, meshLinkTool } from "./terrain-tools";
import type { Tool, ToolContext } from "./tool";

export function toolsFor(context: ToolContext, editable: boolean): [Tool, ...Tool[]] {
  const { model } = context.world;
  const query = queryTool(context);
  if (!editable) return [query];
  if (model.kind === "grid") return [query, ...brushTools(context, model), gridLinkTool(context, model)];
  if (model.kind === "graph") return [query, ...graphTools(context, model)];
  return [query, ...obstacleTools(context, model), areaTool(context, model), meshLinkTool(context, model)];
}
