import { brushTools } from "./brushes";
import { graphTools } from "./graph-tools";
import { gridLinkTool } from "./grid-link-tool";
import { obstacleTools } from "./obstacle-tools";
import { queryTool } from "./query-tool";
import type { Tool, ToolContext } from "./tool";

export function toolsFor(context: ToolContext, editable: boolean): [Tool, ...Tool[]] {
  const { model } = context.world;
  const query = queryTool(context);
  if (!editable) return [query];
  if (model.kind === "grid") return [query, ...brushTools(context, model), gridLinkTool(context, model)];
  return [query, ...(model.kind === "graph" ? graphTools(context, model) : obstacleTools(context, model))];
}
