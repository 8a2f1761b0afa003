// The worker's tasks for the odds tab and the tally.

import { type Dist, type Expr, Limits, anydice, parse } from "dice-core";

import { type Row, rowsOf } from "./rows.js";

/** A page with more tables than this is too slow to draw. */
const MOST_OUTPUTS = 100;

export function rollOdds(notation: string): Row[] {
  return rowsOf(
    parse(notation, { limits: Limits.untrusted({ memory: 200e6, work: 5e9 }) }).dist(),
    60,
  );
}

/** Notation if every line is that, and else a program if it has a statement of one. */
function outputsOf(source: string): {
  outputs: { name: string; dist: Dist | null }[];
  notes: string[];
} {
  let exprs: Expr[];
  try {
    exprs = source
      .split("\n")
      .filter((line) => line.trim())
      .map((line) => parse(line));
  } catch (error) {
    if (/\b(output|function|loop)\b/.test(source.replace(/\[\w+\]/g, ""))) return anydice(source);
    throw error;
  }
  const outputs = exprs.map((expr) => ({
    name: expr.comment ?? expr.text.trim(),
    dist: expr.dist(),
  }));
  const cut = outputs.filter(({ dist }) => +dist.truncated > 0);
  const cutNotes = cut.map(
    ({ name, dist }) =>
      `${name}: the table leaves out long runs of explosions, whose chance is ${(+dist.truncated).toPrecision(2)}.`,
  );
  return { outputs, notes: [...exprs.flatMap((expr) => expr.notes), ...cutNotes] };
}

export interface Odds {
  outputs: { name: string; facts: string[]; rows: Row[] }[];
  notes: string[];
}

export function odds(source: string): Odds {
  const { outputs, notes } = outputsOf(source);
  const facts = (dist: Dist): string[] => [
    dist.mean.toFixed(2),
    dist.stdev.toFixed(2),
    `${dist.min} to ${dist.max}`,
  ];
  const more = `The first ${MOST_OUTPUTS} of ${outputs.length} outputs are shown. The CSV has all of them.`;
  return {
    outputs: outputs.slice(0, MOST_OUTPUTS).map(({ name, dist }) => ({
      name,
      facts: dist ? facts(dist) : ["", "", "no outcomes"],
      rows: dist ? rowsOf(dist) : [],
    })),
    notes: outputs.length > MOST_OUTPUTS ? [...notes, more] : notes,
  };
}

/** A spreadsheet would run a cell that starts as a formula does. */
function cell(name: string): string {
  return `"${name.replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
}

export function oddsCsv(source: string): string {
  const lines = outputsOf(source).outputs.flatMap(({ name, dist }) =>
    (dist ? rowsOf(dist, Infinity) : []).map((row) =>
      [cell(name), row.low, row.exactly, row.atLeast, row.atMost].join(","),
    ),
  );
  return ["output,outcome,exactly,at_least,at_most", ...lines, ""].join("\r\n");
}
