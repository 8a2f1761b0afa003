// The entry for Node. It loads without `await`, so that `require` works too.

import { readFileSync } from "node:fs";

import { readMonstersWith } from "./monsters.js";
import { initSync } from "./native.js";

initSync({ module: readFileSync(new URL("./native_bg.wasm", import.meta.url)) });

readMonstersWith((file) => readFileSync(file, "utf8"));

export * from "./index.js";
