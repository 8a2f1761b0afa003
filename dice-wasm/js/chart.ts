// Charts, drawn as the views draw them.

import { ask } from "./held.js";

export interface Chart {
  /** What the two axes measure. */
  x: string;
  y: string;
  /** Whether the values are chances, to be shown as percentages. */
  isShare?: boolean;
  /** Bars side by side where they fit, in place of lines. */
  prefersBars?: boolean;
  lines: { name: string; points: readonly (readonly [number | string, number])[] }[];
}

/**
 * A chart as a fragment of HTML with SVG. The names are escaped.
 * @example
 * assert.match(dc.chart({ x: "AC", y: "damage", lines: [{ name: "a<b", points: [[10, 5], [11, 4]] }] }), /a&lt;b/);
 */
export function chart({ isShare, prefersBars, ...rest }: Chart): string {
  return ask("chart", {
    chart: { ...rest, is_share: isShare, prefers_bars: prefersBars },
  }) as string;
}
