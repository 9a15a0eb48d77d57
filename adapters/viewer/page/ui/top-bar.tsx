import type { Shelf } from "../state/shelf";
import type { Workspace } from "../state/workspace";
import { IconButton } from "./controls";
import { sizeOf } from "./format";

export function DiscardButton({ shelf, name }: { shelf: Shelf; name: string }) {
  function discard() {
    if (confirm(`Discard the unsaved changes to ${name}? Other tabs keep their own.`))
      void shelf.discard(name);
  }
  return <button onClick={discard}>Discard</button>;
}

export function TopBar({ shelf, workspace }: { shelf: Shelf; workspace: Workspace }) {
  const { world, sideBySide } = workspace;
  const { history } = world;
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
      {world.editable ? (
        <>
          <IconButton
            icon="undo"
            label="Undo"
            disabled={history.done.value.length === 0}
            press={() => world.step("undo")}
          />
          <IconButton
            icon="redo"
            label="Redo"
            disabled={history.undone.value.length === 0}
            press={() => world.step("redo")}
          />
          {world.unsaved.value && <DiscardButton shelf={shelf} name={world.name} />}
          <button class="primary" disabled={!world.unsaved.value} onClick={() => void world.save()}>
            Save
          </button>
        </>
      ) : (
        <>
          {world.hasDraft.value && <DiscardButton shelf={shelf} name={world.name} />}
          {world.hasDraft.value && world.origin && (
            <button class="primary" onClick={() => void world.save()}>
              Save
            </button>
          )}
          <span class="badge">Read-only</span>
        </>
      )}
    </header>
  );
}
