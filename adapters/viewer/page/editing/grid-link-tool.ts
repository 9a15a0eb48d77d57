import { gridLinkValue, type GridModel } from "../world/grid";
import { gridLinkKey } from "../world/things";
import type { Tool, ToolContext } from "./tool";

export function gridLinkTool({ world, linkingFrom, oneWay, linkCost }: ToolContext, grid: GridModel): Tool {
  return {
    name: "links",
    label: "Links",
    key: "l",
    hint: "Click two cells to link them. Delete or Shift-click removes a cell's links.",
    click({ node: to }) {
      const from = linkingFrom.value;
      linkingFrom.value = from === null ? (to ?? null) : null;
      if (from === null || to === undefined || to === from) return;
      const ends = { from: grid.positionOf(from), to: grid.positionOf(to) };
      const link = gridLinkValue({ ...ends, two_way: !oneWay.value, cost: linkCost.value });
      world.edit([[gridLinkKey(grid.nextId), link]]);
    },
    remove({ node }) {
      const ids = node === undefined ? [] : grid.linksAt(node);
      if (ids.length > 0) world.edit(ids.map((id) => [gridLinkKey(id), null]));
    },
  };
}
