// The tools for a mesh's areas and links.
import type { Point } from "../server/types";
import { flatDistance, heightOf } from "../world/geometry";
import { idAfter, type SceneModel, spellArea } from "../world/scene";
import { areaKey, meshLinkKey, spellLink } from "../world/things";
import { carrying, drawingBox, sliding } from "./carrying";
import { type Drag, linkBetween, type Tool, type ToolContext } from "./tool";

/** A press that never moves is a click. */
function orClick(drag: Drag, click: () => void): Drag {
  let moved = false;
  return {
    move(pointer) {
      moved = true;
      drag.move(pointer);
    },
    end() {
      if (!moved) click();
    },
  };
}

export function areaTool(context: ToolContext, scene: SceneModel): Tool {
  const { world, sketch, areaCost, tags } = context;
  const put = (id: number, polygon: Point[][], height?: number) =>
    world.edit([[areaKey(id), spellArea({ polygon, height, cost: areaCost.value, tags: tags.value })]]);

  function finishBox(): void {
    const ring = [...sketch.value];
    sketch.value = [];
    if (ring.length > 0) put(idAfter(scene.areas, 0), [ring]);
  }

  return {
    name: "areas",
    label: "Areas",
    key: "t",
    hint: "Drag to draw a box, or drag an area. A click gives one this cost and these tags; Delete removes it.",
    grab(pointer) {
      const id = scene.areaAt(pointer.point) ?? -1;
      const area = scene.areas.get(id);
      if (area === undefined) return drawingBox(context, pointer, finishBox);
      const slide = sliding(context, area, pointer);
      const drag = carrying(world, areaKey(id), (now) => spellArea({ ...area, ...slide(now) }));
      return orClick(drag, () => put(id, area.polygon, area.height));
    },
    remove({ point }) {
      const id = scene.areaAt(point);
      if (id !== undefined) world.edit([[areaKey(id), null]]);
    },
  };
}

export function meshLinkTool(context: ToolContext, scene: SceneModel): Tool {
  const { world, sketch } = context;
  const put = (id: number, from: Point, to: Point) =>
    world.edit([[meshLinkKey(id), spellLink(linkBetween(from, to, context))]]);

  return {
    name: "links",
    label: "Links",
    key: "l",
    hint: "Click two places to link them. Drag an end, or click it for these settings. Delete removes a link.",
    grab({ point, reach }) {
      if (sketch.value.length > 0) return undefined;
      for (const [id, link] of scene.links) {
        const end = (["from", "to"] as const).find(
          (name) => flatDistance(link[name], point) <= reach && scene.sharesStorey([link[name]], point),
        );
        if (end === undefined) continue;
        const drag = carrying(world, meshLinkKey(id), (now) => spellLink({ ...link, [end]: now.point }));
        return orClick(drag, () => put(id, link.from, link.to));
      }
      return undefined;
    },
    click({ point, reach }) {
      const [from] = sketch.value;
      sketch.value = from === undefined ? [point] : [];
      if (
        from !== undefined &&
        Math.hypot(flatDistance(from, point), heightOf(from) - heightOf(point)) > reach / 4
      )
        put(idAfter(scene.links, 1), from, point);
    },
    remove({ point, reach }) {
      const id = scene.linkAt(point, reach);
      if (id !== undefined) world.edit([[meshLinkKey(id), null]]);
    },
  };
}
