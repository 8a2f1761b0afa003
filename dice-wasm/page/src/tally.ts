// The totals of the present notation, beside its exact odds.

import type { Roll } from "dice-core";

import { shaped } from "./address.js";
import { chances } from "./chart.js";
import { box, button, card, fill, remark } from "./dom.js";
import { Job } from "./job.js";
import type { Row } from "./rows.js";
import { store, stored } from "./storage.js";

interface Totals {
  last: string;
  byNotation: Partial<Record<string, number[]>>;
}

function storedTotals(): Totals {
  const found = stored("sessionStorage", "totals") as Partial<Totals> | null;
  return { last: shaped(found?.last, ""), byNotation: found?.byNotation ?? {} };
}

export function tallyCard(): { element: HTMLElement; record: (roll: Roll) => void } {
  const picture = box("stack");
  let totals = storedTotals();
  let odds: { notation: string; rows: Row[] } | undefined;

  const draw = (): void => {
    const [seen, rows] = [totals.byNotation[totals.last] ?? [], odds?.rows ?? []];
    // A total in a tail too thin to draw counts with the nearest bar.
    const barOf = (total: number): Row | undefined =>
      rows.find((row) => total <= row.high) ?? rows.at(-1);
    const bars = rows.length > 0 ? seen.map((total) => barOf(total)?.low ?? total) : seen;
    const rolled = [...new Set(bars)].map(
      (low) => [low, bars.filter((bar) => bar === low).length / bars.length] as const,
    );
    const series = [
      { name: "Your rolls", points: rolled },
      { name: "Exact odds", points: rows.map((row) => [row.low, row.exactly] as const) },
    ];
    if (seen.length === 0)
      fill(picture, remark("Roll, and your totals appear here beside the exact odds."));
    else
      fill(
        picture,
        remark(`${seen.length} ${seen.length === 1 ? "roll" : "rolls"} of ${totals.last}`),
        chances("total", series),
      );
  };
  const job = new Job("tally", [], async () => {
    const notation = totals.last;
    if (!notation) return;
    const rows = await job.runner.run("rollOdds", notation);
    if (odds?.notation === notation) odds.rows = rows;
    draw();
  });
  const changed = (): void => {
    store("sessionStorage", "totals", totals);
    if (odds?.notation !== totals.last) {
      odds = { notation: totals.last, rows: [] };
      job.start();
    }
    draw();
  };
  const reset = (): void => {
    totals = { last: "", byNotation: {} };
    changed();
  };
  const record = ({ expr, total }: Roll): void => {
    totals.last = expr.toString();
    (totals.byNotation[totals.last] ??= []).push(total);
    changed();
  };

  changed();
  return {
    element: card("Tally", picture, job.element, box("buttons", button("Reset the tally", reset))),
    record,
  };
}
