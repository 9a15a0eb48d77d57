import type { Shelf } from "../state/shelf";
import type { Workspace } from "../state/workspace";
import { IconButton } from "./controls";
import { sizeOf } from "./format";

export function TopBar({ shelf, workspace }: { shelf: Shelf; workspace: Workspace }) {
  const { world, sideBySide } = workspace;
  const { history } = world;
  function discard() {
    if (confirm(`Discard the unsaved changes to ${world.name}?`)) void shelf.discard(world);
  }
  return (
    <header class="top-bar">
      <IconButton
        icon="list"
        label="Worlds (Esc)"
        press={() => (shelf.visible.value = !shelf.visible.value)}
      />
      <div class="title">
        <h1>{world.name}</h1>
        <span>{sizeOf(world.summary.value)}</span>
      </div>
      <button
        aria-pressed={sideBySide.value}
        title="Two searches side by side (C)"
        onClick={() => workspace.showSideBySide(!sideBySide.value)}
      >
        Compare
      </button>
      {workspace.tools.length > 1 ? (
        <>
          <IconButton
            icon="undo"
            label="Undo"
            disabled={history.done.value.length === 0}
            press={() => history.undo()}
          />
          <IconButton
            icon="redo"
            label="Redo"
            disabled={history.undone.value.length === 0}
            press={() => history.redo()}
          />
          {world.unsaved.value && <button onClick={discard}>Discard</button>}
          <button class="primary" disabled={!world.unsaved.value} onClick={() => void world.save()}>
            Save
          </button>
        </>
      ) : (
        <span class="badge">Read-only</span>
      )}
    </header>
  );
}
