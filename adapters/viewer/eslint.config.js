// ./dev lint runs this from the repository's root, so that it covers the tests too.
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";
import { noImportCycles } from "./tools/no-import-cycles.js";

export default defineConfig(js.configs.recommended, typescript.configs.strictTypeChecked, {
  files: ["**/*.{js,ts,tsx}"],
  languageOptions: { parserOptions: { project: "./tsconfig.json", tsconfigRootDir: import.meta.dirname } },
  plugins: { cairn: { rules: { "no-import-cycles": noImportCycles } } },
  rules: {
    "cairn/no-import-cycles": "error",
    eqeqeq: "error",
    "max-lines": ["error", 500],
    // The compiler checks names.
    "no-undef": "off",
    // Text from a file must never become markup.
    "no-restricted-syntax": [
      "error",
      ":matches(Identifier, JSXIdentifier)[name=/^(innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/]",
    ],
    "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true, allowBoolean: true }],
    "@typescript-eslint/no-floating-promises": [
      "error",
      { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: ["test", "describe"] }] },
    ],
  },
});
