import type { Workspace } from "../state/workspace";
import type { GraphModel } from "../world/graph";
import type { Tool } from "./tools";

export function graphTools({ world, linkingFrom, oneWay, hover }: Workspace, graph: GraphModel): Tool[] {
  const nodes: Tool = {
    name: "nodes",
    label: "Nodes",
    key: "n",
    hint: "Click to add a node, drag to move one. Delete or Shift-click removes it.",
    grab({ node: id }) {
      if (id === undefined) return undefined;
      const gesture = Symbol();
      return { move: ({ point }) => world.history.add([{ op: "move_node", id, position: point }], gesture) };
    },
    click({ point }) {
      world.history.add([{ op: "add_node", id: graph.positions.length, position: point }]);
    },
    remove({ node: id }) {
      if (id === undefined || graph.positionOf(id) === undefined) return;
      world.history.add([{ op: "remove_node", id }]);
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
      world.history.add([
        graph.linksBetween(from, to).length > 0
          ? { op: "remove_edge", from, to, two_way: true }
          : { op: "add_edge", from, to, two_way: !oneWay.value },
      ]);
    },
  };
  return [nodes, links];
}
