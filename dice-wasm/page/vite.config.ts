import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { type Plugin, defineConfig } from "vite";

const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Writes the service worker, with the list of files that it keeps. */
const offline: Plugin = {
  name: "offline",
  enforce: "post",
  generateBundle(_, bundle) {
    const files = JSON.stringify(["./", ...Object.keys(bundle)]);
    // Not every name has a hash of the contents in it.
    const hash = createHash("sha256").update(files);
    for (const file of Object.values(bundle))
      hash.update(file.type === "asset" ? file.source : file.code);
    const version = hash.digest("hex");
    const source = `const FILES = ${files}, VERSION = "${version}";\n${readFileSync(beside("offline.js"), "utf8")}`;
    this.emitFile({ type: "asset", fileName: "offline.js", source });
  },
};

export default defineConfig({
  base: "./",
  plugins: [offline],
  resolve: { alias: { "dice-core": beside("../dist/web.js") } },
  worker: { format: "es" },
  build: { outDir: beside("../../target/page"), emptyOutDir: true, target: "es2022" },
});
