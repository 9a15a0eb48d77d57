// bundle.js FILE.cpp: bundles the page, and writes it as the source that defines `page_files`.
// Beside that it writes viewer-licences.txt, for the binary package.
import { buildSync } from "esbuild";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @param {string} path */
const read = (path) => readFileSync(path, "utf8");

/** @param {string} entry */
function bundle(entry) {
  const built = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    legalComments: "eof",
    metafile: true,
    write: false,
  });
  return {
    text: built.outputFiles.map((file) => file.text).join(""),
    inputs: Object.keys(built.metafile.inputs),
  };
}

/** The licence of every package that went into a bundle. @param {string[]} inputs */
function licences(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    if (file === undefined) throw new Error(`${folder} has no licence file`);
    return `== ${folder.replace("node_modules/", "")} ==\n\n${read(`${folder}/${file}`)}`;
  });
  return `Cairn's viewer includes these packages.\n\n${notices.join("\n")}`;
}

/** Octal escapes mean the same to every compiler, whatever its character set. @param {string} text */
function literal(text) {
  const bytes = Buffer.from(text).toString("latin1");
  const escaped = bytes.replace(
    /[^ -~]|["\\?]/g,
    (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  return `std::string_view("${escaped}", ${String(bytes.length)})`;
}

const script = bundle("page/main.tsx");
const notices = licences(script.inputs);
const files = [
  ["/", "text/html", read("page/index.html")],
  ["/viewer/page.js", "text/javascript", `/*! Third-party licences: licences.txt */\n${script.text}`],
  ["/viewer/page.css", "text/css", bundle("page/style/page.css").text],
  ["/viewer/icon.svg", "image/svg+xml", read("page/icon.svg")],
  ["/viewer/licences.txt", "text/plain", notices],
].map(
  ([address = "", type = "", text = ""]) => `{"${address}", "${type}; charset=utf-8", ${literal(text)}},`,
);

const output = process.argv[2] ?? "page_files.cpp";
writeFileSync(join(dirname(output), "viewer-licences.txt"), notices);
writeFileSync(
  output,
  `#include "page_files.hpp"
std::span<const cairn::viewer::PageFile> cairn::viewer::page_files() {
  static constexpr PageFile files[]{\n${files.join("\n")}};
  return files;
}\n`,
);
