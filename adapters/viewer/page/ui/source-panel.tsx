import type { Shelf } from "../state/shelf";
import type { WorkingCopy } from "../world/working-copy";
import { Section } from "./controls";

/** What the readers had to assume, and the way to overrule them. */
export function SourcePanel({ shelf, world }: { shelf: Shelf; world: WorkingCopy }) {
  const { notices } = world.summary.value;
  // No choice bears on a file that holds a mesh with storeys.
  const origin = world.model.kind === "mesh" && world.model.storeys ? null : world.origin;
  if (notices.length === 0 && origin === null) return null;
  return (
    <Section title="File">
      {notices.map((notice) => (
        <p key={notice} class="note problem">
          {notice}
        </p>
      ))}
      {origin && (
        <button onClick={() => shelf.dropping.offer(origin)}>Open {origin.open} differently…</button>
      )}
    </Section>
  );
}
