// Exact tables as plain numbers.

import type { Bin, Dist, Fraction } from "dice-core";

const MOST_ROWS = 400;
const MOST_BINS = 120;

export interface Row {
  low: number;
  high: number;
  exactly: number;
  atLeast: number;
  atMost: number;
}

/** It is 0 or 1 only if the chance is. */
export function chanceOf(chance: Fraction): number {
  if (chance.numerator === 0n || chance.numerator === chance.denominator) return +chance;
  return Math.min(Math.max(+chance, Number.MIN_VALUE), 1 - Number.EPSILON / 2);
}

export function rowsOf(dist: Dist, most = MOST_ROWS): Row[] {
  const single = ([outcome, chance]: [number, Fraction]): Bin => ({
    low: outcome,
    high: outcome,
    chance,
  });
  const bins =
    dist.outcomes().length <= most
      ? dist.items().map(single)
      : dist.histogram(Math.min(most, MOST_BINS));
  return bins.map(({ low, high, chance }) => ({
    low,
    high,
    exactly: chanceOf(chance),
    atLeast: chanceOf(dist.atLeast(low)),
    atMost: chanceOf(dist.atMost(high)),
  }));
}
