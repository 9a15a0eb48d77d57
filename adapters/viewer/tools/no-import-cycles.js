// An ESLint rule. Those that are published pass over `import type`, which ties files together as much as any.
import { existsSync, readFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import ts from "typescript";

/** @type {Map<string, string[]>} */
const importsByFile = new Map();

/** @param {string} file @param {string} text */
function importsIn(file, text) {
  const names = ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
  return names
    .filter((name) => name.startsWith("."))
    .flatMap((name) => [".ts", ".tsx"].map((ending) => resolve(dirname(file), name + ending)))
    .filter((path) => existsSync(path));
}

/** @param {string} file */
function importsOf(file) {
  const imports = importsByFile.get(file) ?? importsIn(file, readFileSync(file, "utf8"));
  importsByFile.set(file, imports);
  return imports;
}

/** @type {import("eslint").Rule.RuleModule} */
export const noImportCycles = {
  create: (context) => ({
    Program(node) {
      const { filename, sourceCode } = context;
      const chains = new Map(importsIn(filename, sourceCode.text).map((file) => [file, [file]]));
      for (const [file, chain] of chains)
        for (const next of importsOf(file)) if (!chains.has(next)) chains.set(next, [...chain, next]);
      const circle = chains.get(filename)?.map((file) => relative(dirname(filename), file));
      if (circle) context.report({ node, message: `It imports itself: ${circle.join(" → ")}` });
    },
  }),
};
