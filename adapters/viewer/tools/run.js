// run.js FILE.ts ARGUMENT...: runs a TypeScript program, wherever it lies, with the viewer's packages.
import { buildSync } from "esbuild";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const [entry = "", ...rest] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "cairn-run-"));
try {
  const outfile = join(folder, "program.cjs");
  buildSync({
    entryPoints: [entry],
    bundle: true,
    packages: "external",
    // It is an ES module, which the program could not require.
    alias: { three: fileURLToPath(import.meta.resolve("three")) },
    platform: "node",
    sourcemap: "inline",
    tsconfigRaw: {},
    outfile,
  });
  const env = { ...process.env, NODE_PATH: fileURLToPath(new URL("../node_modules", import.meta.url)) };
  const run = spawnSync(process.execPath, ["--enable-source-maps", outfile, ...rest], {
    stdio: "inherit",
    env,
  });
  process.exitCode = run.status ?? 1;
} finally {
  rmSync(folder, { recursive: true });
}
