// The core's chart, as an element.

import { type Chart, chart as drawn } from "dice-core";

import { el } from "./dom.js";

export const MOST_SERIES = 8;

export function chart(description: Chart): HTMLElement {
  // The core escapes every name.
  return el("figure", { innerHTML: drawn(description) });
}

/** Bars for the chance of each value of `x`. */
export function chances(x: string, lines: Chart["lines"]): HTMLElement {
  return chart({ x, y: "chance", isShare: true, prefersBars: true, lines });
}
