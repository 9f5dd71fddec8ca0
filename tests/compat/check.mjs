// Usage: node tests/compat/check.mjs FILE...
// Says what the scripts and style sheets use that the oldest supported browsers lack, and fails if there is any.
import { checkScripts } from "./scripts.mjs";
import { checkStyles } from "./styles.mjs";

const named = (ending) => process.argv.slice(2).filter((path) => path.endsWith(ending));
const messages = [...checkScripts(named(".js")), ...checkStyles(named(".css"))];
for (const message of messages) console.error(message);
process.exitCode = messages.length > 0 ? 1 : 0;
