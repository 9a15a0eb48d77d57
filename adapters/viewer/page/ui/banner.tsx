import { connection, isHung } from "../server/client";
import type { Shelf } from "../state/shelf";
import { kindOf } from "../world/things";
import type { WorkingCopy } from "../world/working-copy";
import { count } from "./format";

function Collision({ copy }: { copy: WorkingCopy }) {
  const kinds = copy.disputed.value.map(kindOf);
  const things = [...new Set(kinds)].map((kind) => {
    const number = kinds.filter((other) => other === kind).length;
    return `${count(number)} ${kind.replace("-", " ")}${number > 1 ? "s" : ""}`;
  });
  return (
    <div class="banner" role="alert">
      <span>
        <strong>{copy.name} has changed under your edits.</strong> Your version of {things.join(" and ")} is
        held back, at the marked places.
      </span>
      <button onClick={() => copy.keepMine()}>Keep mine</button>
      <button onClick={() => copy.takeTheirs()}>Take theirs</button>
    </div>
  );
}

/** What stands between the user's edits and the server, on whichever world. */
export function Banners({ shelf }: { shelf: Shelf }) {
  const copies = shelf.copies.all.value;
  const world = shelf.workspace.value?.world;
  return (
    <div class="banners">
      {(connection.value === "lost" || isHung.value) && (
        <div class="banner" role="alert">
          <strong>The server does not answer.</strong> This browser keeps your edits, and sends them when it
          is back.
        </div>
      )}
      {copies.map((copy) => copy.disputed.value.length > 0 && <Collision key={copy} copy={copy} />)}
      {world?.hasNewerFile.value && (
        <div class="banner" role="alert">
          <span>
            <strong>{world.summary.value.file} has changed on disk.</strong> The server still has the former
            one.
          </span>
          <button onClick={() => void world.loadNewerFile()}>Load it under my edits</button>
        </div>
      )}
      {world?.hasDraft.value && !world.standing.value.editable && world.summary.value.file !== null && (
        <div class="banner" role="alert">
          <strong>This server takes no edits to {world.name}.</strong> This browser keeps yours for one that
          does.
        </div>
      )}
    </div>
  );
}
