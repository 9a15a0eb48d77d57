import type { Shelf } from "../state/shelf";

function browse({ key, currentTarget, target }: KeyboardEvent): void {
  const buttons = [...(currentTarget as HTMLElement).querySelectorAll("button")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  const next = step && buttons[buttons.indexOf(target as HTMLButtonElement) + step];
  if (!next) return;
  next.focus();
  next.click();
}

export function WorldList({ shelf }: { shelf: Shelf }) {
  function takeFiles({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    void shelf.dropping.take([...(input.files ?? [])]).then(() => (input.value = ""));
  }
  return (
    <nav aria-label="Worlds">
      <div class="brand">
        <img src="viewer/icon.svg" alt="" />
        Cairn
      </div>
      <h2>Worlds</h2>
      <ul onKeyDown={browse}>
        {shelf.worlds.value?.map((world) => (
          <li key={world.name}>
            <button
              aria-current={world.name === shelf.chosen.value}
              title={world.file ?? world.name}
              onClick={() => void shelf.open(world.name)}
            >
              <span>{world.name}</span>
              {shelf.isUnsaved(world) ? (
                <small class="unsaved">unsaved</small>
              ) : (
                <small>{/\.[^.]*$/.exec(world.file ?? "")}</small>
              )}
            </button>
          </li>
        ))}
      </ul>
      <label class="drop-hint">
        Drop files anywhere, or <u>choose some</u>
        <input type="file" multiple onChange={takeFiles} />
      </label>
      <a href="viewer/licences.txt" target="_blank">
        Third-party licences
      </a>
    </nav>
  );
}
