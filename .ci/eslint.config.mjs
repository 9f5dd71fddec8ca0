import { createRequire } from "node:module";

// The linters are installed with the tests' packages.
const require = createRequire(new URL("../tests/", import.meta.url));
const js = require("@eslint/js");
const globals = require("globals");

export default [
  { ignores: ["build/", "**/node_modules/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "max-len": ["error", { code: 120 }] } },
  { files: ["daemon/**"], languageOptions: { globals: globals.browser } },
  { files: ["tools/js/**"], languageOptions: { globals: globals["shared-node-browser"] } },
  // The newest syntax that iOS 14 reads. tests/compat/ checks the built-ins, the DOM and the styles.
  { files: ["daemon/**", "tools/js/**"], languageOptions: { ecmaVersion: 2021 } },
  { files: ["tests/**", "tools/**", ".ci/**"], ignores: ["tools/js/**"], languageOptions: { globals: globals.node } },
  { files: ["tests/browser/**", "tests/bench/**"], languageOptions: { globals: globals.browser } },
];
