import { useSignal } from "@preact/signals";
import { connection, hasToken, keepToken } from "../server/client";
import { dismiss, notices } from "../state/notices";
import type { Shelf } from "../state/shelf";
import { IconButton } from "./controls";
import { Dialog } from "./dialog";
import { DropDialog } from "./drop-dialog";
import { keyList, showsKeys } from "./keys";

export function Notices() {
  return (
    <div class="notices">
      {notices.value.map((notice) => (
        <div
          key={notice.topic}
          class={`notice ${notice.tone}`}
          role={notice.tone === "error" ? "alert" : "status"}
        >
          <span>{notice.text}</span>
          <IconButton icon="close" label="Dismiss" press={() => dismiss(notice)} />
        </div>
      ))}
    </div>
  );
}

function TokenDialog({ shelf }: { shelf: Shelf }) {
  const wasRefused = useSignal(hasToken());
  async function submit(form: HTMLFormElement) {
    keepToken(form.querySelector("input")?.value.trim() ?? "");
    await shelf.refresh();
    wasRefused.value = true;
  }
  return (
    <Dialog title="This server needs its token">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void submit(event.currentTarget);
        }}
      >
        <input type="password" aria-label="Token" required pattern="\s*[!-~]+\s*" autocomplete="off" />
        <button class="primary">Connect</button>
      </form>
      <p class={wasRefused.value ? "note problem" : "note"}>
        {wasRefused.value ? "The server refused that token." : "It is kept until this tab is closed."}
      </p>
    </Dialog>
  );
}

export function Dialogs({ shelf }: { shelf: Shelf }) {
  if (connection.value === "locked") return <TokenDialog shelf={shelf} />;
  const [drop] = shelf.dropping.undecided.value;
  if (drop) return <DropDialog key={drop.files} dropping={shelf.dropping} drop={drop} />;
  if (!showsKeys.value) return null;
  return (
    <Dialog title="Keys" close={() => (showsKeys.value = false)}>
      <dl>
        {keyList.map(([keys, does]) => (
          <div key={keys}>
            <dt>
              {keys.split(" ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
      <p class="note">
        Drag to pan, and scroll to zoom. In 3D a drag turns the camera, and the right button pans.
      </p>
    </Dialog>
  );
}
