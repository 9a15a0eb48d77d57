import { useSignal } from "@preact/signals";
import type { Shelf } from "../state/shelf";
import type { Workspace } from "../state/workspace";
import { Banners } from "./banner";
import { ComparisonTable } from "./comparison";
import { CrowdPanel } from "./crowd-panel";
import { showsKeys } from "./keys";
import { Dialogs, Notices } from "./messages";
import { OverlayPanel } from "./overlay-panel";
import { Pane } from "./pane";
import { PlaybackBar } from "./playback-bar";
import { QueryPanel } from "./query-panel";
import { SearchPanel } from "./search-panel";
import { SmoothingPanel } from "./smoothing-panel";
import { SolidPanel } from "./solid-panel";
import { SourcePanel } from "./source-panel";
import { StatusBar } from "./status-bar";
import { ToolBar } from "./tool-bar";
import { DiscardButton, TopBar } from "./top-bar";
import { TroopPanel } from "./troop-panel";
import { WorldList } from "./world-list";

function Stage({ shelf, workspace }: { shelf: Shelf; workspace: Workspace }) {
  return (
    <main aria-busy={shelf.chosen.value !== workspace.world.name}>
      <TopBar shelf={shelf} workspace={workspace} />
      <ToolBar workspace={workspace} />
      <div class="panes">
        <Banners shelf={shelf} />
        {workspace.shownRuns().map((run, side) => (
          <Pane key={`${side} ${workspace.solid.value}`} workspace={workspace} run={run} />
        ))}
      </div>
      <PlaybackBar workspace={workspace} />
      {workspace.sideBySide.value && <ComparisonTable workspace={workspace} />}
      <StatusBar workspace={workspace} showKeys={() => (showsKeys.value = true)} />
    </main>
  );
}

function Inspector({ shelf, workspace }: { shelf: Shelf; workspace: Workspace }) {
  const { model, summary } = workspace.world;
  return (
    <aside>
      <SourcePanel shelf={shelf} world={workspace.world} />
      {(workspace.tool.value.name === "troops" || workspace.troop.running.value) && (
        <TroopPanel troop={workspace.troop} />
      )}
      <SearchPanel workspace={workspace} />
      <QueryPanel workspace={workspace} />
      {model.kind === "mesh" && <CrowdPanel workspace={workspace} />}
      {summary.value.dimensions === 3 && <SolidPanel workspace={workspace} />}
      <OverlayPanel workspace={workspace} />
      <SmoothingPanel workspace={workspace} />
    </aside>
  );
}

function EmptyStage({ shelf }: { shelf: Shelf }) {
  const failure = shelf.failure.value;
  const listing = shelf.worlds.value?.find(({ name }) => name === shelf.chosen.value);
  const isEmpty = shelf.worlds.value?.length === 0;
  return (
    <main>
      <Banners shelf={shelf} />
      {failure !== null && !isEmpty ? (
        <div class="empty" role="alert">
          <h1>{shelf.chosen.value} cannot be shown</h1>
          <p>{failure}</p>
          {listing?.unsaved && <DiscardButton shelf={shelf} name={listing.name} />}
        </div>
      ) : (
        <div class="empty">
          <h1>{isEmpty ? "This folder has no worlds" : "Loading…"}</h1>
          {isEmpty && <p>Drop a map, a graph, a mesh or a level here.</p>}
        </div>
      )}
    </main>
  );
}

export function App({ shelf }: { shelf: Shelf }) {
  const workspace = shelf.workspace.value;
  const isDropping = useSignal(false);

  function followDrag(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    isDropping.value = event.type === "dragover";
    if (event.type === "drop") void shelf.dropping.take([...event.dataTransfer.files]);
  }

  return (
    <div
      class={isDropping.value ? "app dropping" : "app"}
      onDragOver={followDrag}
      onDragLeave={followDrag}
      onDrop={followDrag}
    >
      {(shelf.visible.value || workspace === null) && <WorldList shelf={shelf} />}
      {workspace ? (
        <Stage key={workspace} shelf={shelf} workspace={workspace} />
      ) : (
        <EmptyStage shelf={shelf} />
      )}
      {workspace && <Inspector shelf={shelf} workspace={workspace} />}
      <Notices />
      <Dialogs shelf={shelf} />
    </div>
  );
}
