import type { GraphModel } from "../world/graph";
import { linkKey, nodeKey } from "../world/things";
import { carrying } from "./carrying";
import type { Tool, ToolContext } from "./tool";

export function graphTools({ world, linkingFrom, oneWay, hover }: ToolContext, graph: GraphModel): Tool[] {
  const nodes: Tool = {
    name: "nodes",
    label: "Nodes",
    key: "n",
    hint: "Click to add a node, drag to move one. Delete or Shift-click removes it.",
    grab({ node: id }) {
      if (id === undefined) return undefined;
      return carrying(world, nodeKey(id), ({ point }) => graph.placed(id, point));
    },
    click({ point }) {
      world.edit([[nodeKey(graph.nextId), graph.placed(graph.nextId, point)]]);
    },
    remove({ node: id }) {
      if (id === undefined || graph.positionOf(id) === undefined) return;
      world.edit([[nodeKey(id), null]]);
      hover.value = null;
    },
  };

  const links: Tool = {
    name: "links",
    label: "Links",
    key: "l",
    hint: "Click two nodes to link them, or to remove the link that they have.",
    click({ node: to }) {
      const from = linkingFrom.value;
      const hasStart = from !== null && graph.positionOf(from) !== undefined;
      linkingFrom.value = hasStart ? null : (to ?? null);
      if (!hasStart || to === undefined || to === from) return;
      const key = linkKey(from, to);
      world.edit([[key, graph.read(key) === null ? graph.linked(from, to, !oneWay.value) : null]]);
    },
  };
  return [nodes, links];
}
