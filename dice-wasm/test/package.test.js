// The package as users get it: its docs and types, and each way of loading it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { build } from "vite";

import sanitize from "sanitize-html";

import { launch, serve } from "./browser.js";
import { dc, project, read, root } from "./support.js";

const installed = join(project, "node_modules/dice-core/dist");
const node = (input, ...args) =>
  execFileSync(process.execPath, args, { cwd: project, input, encoding: "utf8" });
const blocks = (page) => [...read(page).matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);

test("the module and its scripts are under 2 MB, each gzipped as a server sends it", () => {
  const bytes = readdirSync(installed)
    .filter((name) => /\.(js|wasm)$/.test(name))
    .map((name) => gzipSync(readFileSync(join(installed, name)), { level: 9 }).length)
    .reduce((sum, size) => sum + size);
  assert.ok(bytes < 2_000_000, `${bytes} bytes`);
});

test("the examples in the types hold", () => {
  const types = readdirSync(installed).filter((name) => name.endsWith(".d.ts"));
  const examples = types.flatMap((name) => [
    ...readFileSync(join(installed, name), "utf8").matchAll(/@example\n(.*?)\*\//gs),
  ]);
  assert.ok(examples.length > 20);
  for (const [, code] of examples)
    new Function("dc", "assert", code.replace(/^ *\* /gm, ""))(dc, assert);
});

test("the manual's examples have the types and the results that they say", () => {
  const examples = [...blocks("dice-wasm/README.md"), ...blocks("docs/javascript.md")].filter(
    (code) => code.includes('from "dice-core"'),
  );
  assert.ok(examples.length > 2);
  const files = examples.map((code, index) => {
    const expected = [...code.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(
      ([, line]) => `${line}\n`,
    );
    assert.equal(node(code, "--input-type=module"), expected.join(""));
    writeFileSync(join(project, `manual${index}.ts`), code);
    return `manual${index}.ts`;
  });
  node(
    "",
    join(root, "dice-wasm/node_modules/typescript/bin/tsc"),
    "--strict",
    "--noEmit",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    ...files,
  );
});

test("the chat bot", () => {
  copyFileSync(join(root, "examples/js/chat-bot.mjs"), join(project, "bot.mjs"));
  assert.match(
    node("/r 20+d1\n/odds 2d6\nhello\n/r 9999d6\n/odds 3d6<=10\n", "bot.mjs"),
    /\*\*21\*\*\n2 to 12, mean 7.00\n```\ntoo large.*every face does/s,
  );
});

test("in a browser, as a plain module and through a bundler", async (context) => {
  const page = (from) =>
    `<script type="module">import { dist } from "${from}"; document.title = dist("4d6kh3").atLeast(15).toString();</script>`;
  writeFileSync(join(project, "plain.html"), page("./node_modules/dice-core/dist/web.js"));
  writeFileSync(join(project, "index.html"), page("dice-core"));
  await build({ root: project, base: "./", configFile: false, logLevel: "error" });
  const [server, browser] = [await serve(project), await launch()];
  context.after(() => Promise.all([browser.close(), server.close()]));
  for (const path of ["plain.html", "dist/index.html"]) {
    const tab = await browser.newPage();
    await tab.goto(server.url + path);
    await tab.waitForFunction(() => document.title === "25/108");
  }
});

// Foundry's server cleans a message with sanitize-html. These are the tags of text and tables that
// it keeps, and the attributes that it keeps on any tag.
const FOUNDRY_KEEPS = {
  allowedTags:
    "div span p b i em strong pre code ul ol li table thead tbody tr th td details summary".split(
      " ",
    ),
  allowedAttributes: { "*": ["class", "data-*", "id", "title", "style"] },
};

test("the manual's Foundry module, on versions 13 and 14", async () => {
  const script = blocks("docs/javascript.md").at(-1).replace("./dice-core/", "/");
  const [site, browser] = await Promise.all([
    serve(join(project, "node_modules/dice-core/dist")),
    launch(),
  ]);
  try {
    const page = await browser.newPage();
    await page.goto(`${site.url}LICENSE-MIT`);
    for (const line of [
      "/odds 1d8 + @abilities.str.mod",
      "<p>/odds&nbsp;1d8 + @abilities.str.mod</p>",
    ]) {
      const posted = await page.evaluate(
        ([script, line]) =>
          new Promise((create, error) => {
            const data = { name: "Some One", effects: new Set(), flag: null, ratio: NaN };
            data.abilities = { str: { mod: 3, save() {} }, parent: data };
            const Hooks = { on: (_, hook) => hook(null, line) && error("the hook let it pass") };
            const game = { user: { character: { getRollData: () => data } } };
            const run = new Function("Hooks", "game", "ChatMessage", "ui", script);
            run(Hooks, game, { create }, { notifications: { error } });
          }),
        [script, line],
      );
      await page.setContent(sanitize(posted.content, FOUNDRY_KEEPS));
      assert.match(await page.textContent("body"), /Mean 7\.50.*11.*12\.5%/s);
      const widths = await page.$$eval("td div", (bars) => bars.map((bar) => bar.clientWidth));
      assert.deepEqual(
        widths.map((width) => width > 0),
        Array(8).fill(true),
      );
    }
  } finally {
    await Promise.all([site.close(), browser.close()]);
  }
});

test("a panic or an overflow of the stack is an Error, and the next call works", async () => {
  const native = await import(join(project, "node_modules/dice-core/dist/native.js"));
  const endless = () => dc.dist("d2").andThen(endless);
  const nested = (inner) => "(".repeat(60) + inner + ")".repeat(60);
  const variables = { v15: "1d6" };
  for (let n = 0; n < 15; n++) variables[`v${n}`] = nested(`@v${n + 1}`);
  const deep = { target: { ac: 15 }, variables, attacks: [{ to_hit: 1, damage: "@v0" }] };
  for (let time = 0; time < 3000; time++) {
    assert.throws(native.panic_for_test, { name: "Error", message: /a test asked for this/ });
  }
  for (let time = 0; time < 20; time++) {
    assert.throws(endless, Error);
    assert.throws(() => dc.analyze(deep), { kind: "limit", message: /nesting/ });
  }
  assert.equal(`${dc.dist("2d6").mean}`, "7");
});
