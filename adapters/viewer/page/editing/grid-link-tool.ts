import type { GridModel } from "../world/grid";
import { gridLinkKey, spellLink } from "../world/things";
import { linkBetween, type Tool, type ToolContext } from "./tool";

export function gridLinkTool(context: ToolContext, grid: GridModel): Tool {
  const { world, linkingFrom } = context;
  return {
    name: "links",
    label: "Links",
    key: "l",
    hint: "Click two cells to link them. Delete or Shift-click removes a cell's links.",
    click({ node: to }) {
      const from = linkingFrom.value;
      linkingFrom.value = from === null ? (to ?? null) : null;
      if (from === null || to === undefined || to === from) return;
      const link = spellLink(linkBetween(grid.positionOf(from), grid.positionOf(to), context));
      world.edit([[gridLinkKey(grid.nextId), link]]);
    },
    remove({ node }) {
      const ids = node === undefined ? [] : grid.linksAt(node);
      if (ids.length > 0) world.edit(ids.map((id) => [gridLinkKey(id), null]));
    },
  };
}
