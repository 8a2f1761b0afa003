// The built page, opened at one of its tabs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";

import { launch, serve } from "./browser.js";
import { root } from "./support.js";

const [server, browser] = [await serve(join(root, "target/page")), await launch()];
after(() => Promise.all([browser.close(), server.close()]));

export async function visit(tab, { url = server.url, hash = "", prepare, ...options } = {}) {
  const page = await (
    await browser.newContext({ viewport: { width: 1100, height: 800 }, ...options })
  ).newPage();
  page.on("pageerror", (error) => assert.fail(error));
  await prepare?.(page);
  await page.goto(url + hash);
  if (tab) await page.getByRole("tab", { name: tab }).click();
  const panel = page.getByRole("tabpanel");
  return {
    page,
    field: (name) => panel.getByLabel(name, { exact: true }),
    press: (name) => panel.getByRole("button", { name, exact: true }).click(),
    shows: (text) => panel.getByText(text).filter({ visible: true }).first().waitFor(),
    stat: (name, value) =>
      panel
        .locator(".stack:not(.stale) > .card dl div", { hasText: name + value })
        .first()
        .waitFor(),
    async downloads(name) {
      const [download] = await Promise.all([page.waitForEvent("download"), this.press(name)]);
      return readFileSync(await download.path(), "utf8");
    },
  };
}
