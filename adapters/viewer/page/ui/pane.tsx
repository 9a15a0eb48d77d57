import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { FlatView } from "../flat/flat-view";
import { isAnswering } from "../server/client";
import { FloorsView } from "../solid/floors-view";
import { ZoneView } from "../solid/zone-view";
import { notify } from "../state/notices";
import { Scope } from "../state/scope";
import type { SearchRun } from "../state/search-run";
import type { Workspace } from "../state/workspace";
import type { Pixel, View } from "../view";
import { count } from "./format";
import { followPointer } from "./pointing";

interface PaneProps {
  workspace: Workspace;
  run: SearchRun;
}

function makeView(canvas: HTMLCanvasElement, { workspace, run }: PaneProps): View | null {
  const { model } = workspace;
  if (!workspace.solid.value || model.kind === "grid") return new FlatView(canvas, workspace, run);
  try {
    if (model.kind === "graph") return new ZoneView(canvas, workspace, run, model);
    return model.storeys
      ? new FloorsView(canvas, workspace, run, model, model.storeys)
      : new FlatView(canvas, workspace, run);
  } catch {
    notify("This browser has no WebGL, so the world is shown from above.", "error");
    workspace.solid.value = false;
    return null;
  }
}

/** Keeps the canvas and the markers up to date until the function that it returns is called. */
function animate(pane: HTMLElement, view: View, workspace: Workspace): () => void {
  const scope = new Scope();
  const listening = new AbortController();
  const size = signal<Pixel>([pane.clientWidth, pane.clientHeight]);
  const observer = new ResizeObserver(() => (size.value = [pane.clientWidth, pane.clientHeight]));
  observer.observe(pane);
  followPointer(pane, view, workspace, listening.signal);
  scope.eachChangedFrame(() => {
    if (size.value.includes(0)) return;
    view.draw(size.value);
    for (const marker of pane.querySelectorAll<HTMLElement>("[data-end]")) {
      const point = workspace[marker.dataset.end as "from" | "to"].value;
      const pixel = point && view.project(point);
      marker.hidden = pixel === null;
      if (pixel) marker.style.translate = `${pixel[0]}px ${pixel[1]}px`;
    }
  });
  return () => {
    scope.end();
    listening.abort();
    observer.disconnect();
    view.dispose?.();
  };
}

function Caption({ workspace, run }: PaneProps) {
  const trace = run.trace.answer.value;
  const remark = run === workspace.runs[0] && workspace.remarkOnPlayback();
  const closed = trace && Math.min(workspace.playback.moment.value, trace.length);
  return (
    <div class="caption" aria-busy={workspace.isOutdated(run)}>
      <strong>{run.search.value.name}</strong>
      {trace && <span>{count(closed === trace.length ? trace.answer.path.expanded : closed)} nodes</span>}
      {remark && <span>{remark}</span>}
      {workspace.isOutdated(run) && (
        <span class="outdated">{isAnswering.value ? "updating…" : "no answer"}</span>
      )}
    </div>
  );
}

/** One search on the world. A canvas keeps its kind of context, so a pane is made anew for 2D and for 3D. */
export function Pane(props: PaneProps) {
  const { workspace, run } = props;
  const pane = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const view = canvas.current && makeView(canvas.current, { workspace, run });
    return view && pane.current ? animate(pane.current, view, workspace) : undefined;
  }, [workspace, run]);
  return (
    <div class="pane" ref={pane} data-tool={workspace.tool.value.name}>
      <canvas ref={canvas} role="img" aria-label={`The world ${workspace.world.name}`} />
      <div class="marker start" data-end="from" title="Start">
        S
      </div>
      <div class="marker goal" data-end="to" title="Goal">
        G
      </div>
      <Caption {...props} />
    </div>
  );
}
