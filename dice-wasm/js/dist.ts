// Distributions and joint tables. A callback's outcomes decide which of the two it gives.

import {
  type ByOutcome,
  count,
  instance,
  json,
  known,
  pairsJson,
  safe,
  whole,
  wholes,
} from "./convert.js";
import { type Fraction, fraction } from "./fraction.js";
import { Handle, borrow } from "./handle.js";
import { failure } from "./host.js";
import * as native from "./native.js";
import { type Exact, type LimitOptions, Shown, fractions, report, restoring } from "./results.js";

/** A run of outcomes in a histogram. */
export interface Bin {
  low: number;
  high: number;
  chance: Fraction;
}

export type Outcome = number | readonly number[];
/** A table, or an outcome that is certain. */
export type Next = Dist | Joint | Outcome;
/** The table of such outcomes. */
export type Odds<T> = T extends number | Dist ? Dist : Joint;

type Operation = "plus" | "minus" | "times" | "div_floor" | "highest" | "lowest";

/**
 * The exact distribution of an integer. Operands are independent, so `d.plus(d)` is two rolls.
 * @example
 * const d6 = dc.dist("d6");
 * assert.ok(d6.plus(d6).equals(dc.dist("2d6")));
 * assert.equal(`${d6.beats(dc.Dist.from({ 1: 2, 6: 1 }))}`, "5/9");
 */
export class Dist extends Shown {
  /** @internal */
  override get native(): native.Dist {
    return super.native as native.Dist;
  }

  /** From outcomes with relative weights. */
  static from(weights: ByOutcome<Exact>, options: LimitOptions = {}): Dist {
    const [pairs, limits] = [pairsJson(weights), json(known(options, "limits").limits)];
    return derived(() => native.Dist.of(pairs, limits));
  }

  /** The table that `save` gave this for, in any language. */
  static restore(saved: string, options: LimitOptions = {}): Dist {
    return derived(() => native.Dist.restore(...restoring(saved, options)));
  }

  get mean(): Fraction {
    return fraction(this.native.mean());
  }

  get variance(): Fraction {
    return fraction(this.native.variance());
  }

  get stdev(): number {
    return this.native.stdev();
  }

  get min(): number {
    return safe(this.native.min());
  }

  get max(): number {
    return safe(this.native.max());
  }

  /** The likeliest outcome; of several, the least. */
  get mode(): number {
    return safe(this.native.mode());
  }

  /** The chance that the cap on explosions stopped some die. */
  get truncated(): Fraction {
    return fraction(this.native.truncated());
  }

  /** For the table of a `chain`, the chance that the process never ends. */
  get neverEnds(): Fraction {
    return fraction(this.native.never_ends());
  }

  /** Likely slips in the notation that it came from. */
  get notes(): string[] {
    return this.native.notes();
  }

  /** The least outcome whose `atMost` reaches `share`. */
  quantile(share: Exact): number {
    return safe(this.native.quantile(String(share)));
  }

  prob(outcome: number): Fraction {
    return fraction(this.native.prob(whole("outcome", outcome)));
  }

  atLeast(outcome: number): Fraction {
    return fraction(this.native.at_least(whole("outcome", outcome)));
  }

  atMost(outcome: number): Fraction {
    return fraction(this.native.at_most(whole("outcome", outcome)));
  }

  /** Each possible outcome, ascending. */
  outcomes(): number[] {
    return Array.from(this.native.outcomes(), safe);
  }

  /** Each possible outcome with its chance, ascending. */
  items(): [number, Fraction][] {
    return fractions(this.native.items()) as [number, Fraction][];
  }

  /** At most `bins` equal runs of outcomes. Very thin tails are left out. */
  histogram(bins: number): Bin[] {
    return report(this.native.histogram(count("bins", bins))) as Bin[];
  }

  plus(other: Dist | number): Dist {
    return this.#combined("plus", other);
  }

  minus(other: Dist | number): Dist {
    return this.#combined("minus", other);
  }

  times(other: Dist | number): Dist {
    return this.#combined("times", other);
  }

  /** The quotient, rounded down. */
  divFloor(other: Dist | number): Dist {
    return this.#combined("div_floor", other);
  }

  /** The greater of this and `other`. */
  highest(other: Dist | number): Dist {
    return this.#combined("highest", other);
  }

  /** The lesser of this and `other`. */
  lowest(other: Dist | number): Dist {
    return this.#combined("lowest", other);
  }

  /** The chance that this is strictly greater than `other`. */
  beats(other: Dist | number): Fraction {
    const rival = this.#operand(other);
    return fraction(this.native.beats(rival.native));
  }

  /** The sum of so many rolls. */
  repeat(rolls: number): Dist {
    return derived(() => this.native.repeat(count("rolls", rolls)));
  }

  /** The sum of the highest `keep` of so many rolls. */
  keepHighest(rolls: number, keep: number): Dist {
    return derived(() => this.native.keep_highest(count("rolls", rolls), count("keep", keep)));
  }

  /** The sum of the lowest `keep` of so many rolls. */
  keepLowest(rolls: number, keep: number): Dist {
    return derived(() => this.native.keep_lowest(count("rolls", rolls), count("keep", keep)));
  }

  map(f: (outcome: number) => number): Dist {
    const targets = wholes(
      "a mapped outcome",
      this.outcomes().map((outcome) => f(outcome)),
    );
    return derived(() => this.native.map(targets));
  }

  /** The distribution given that `condition` holds. */
  given(condition: (outcome: number) => unknown): Dist {
    const kept = wholes(
      "an outcome",
      this.outcomes().filter((outcome) => condition(outcome)),
    );
    return derived(() => this.native.given(kept));
  }

  /** Draws an outcome, and then from what `next` gives for it. */
  andThen<T extends Next>(next: (outcome: number) => T): Odds<T> {
    const shape = new Shape();
    const after = ([outcome = 0n]: BigInt64Array): native.Joint => shape.table(next(safe(outcome)));
    return shape.odds(() =>
      borrow(native.Joint.of_dist(this.native), (own) => own.and_then({ after })),
    ) as Odds<T>;
  }

  equals(other: Dist): boolean {
    return other instanceof Dist && this.native.equals(other.native);
  }

  /** The table as JSON, which every later release restores. */
  save(): string {
    return this.native.save();
  }

  #operand(other: Dist | number): Dist {
    return other instanceof Dist
      ? other
      : derived(() => this.native.constant(whole("an operand", other)));
  }

  #combined(operation: Operation, other: Dist | number): Dist {
    const operand = this.#operand(other);
    return derived(() => this.native[operation](operand.native));
  }
}

/** @internal */
export function derived(make: () => native.Dist): Dist {
  return new Dist(Handle.now(make));
}

/**
 * The exact distribution of a list of integers.
 * @example
 * const die = dc.Joint.from([[[1, 0], 2], [[0, 1], 1]]);
 * assert.equal(`${die.repeat(3).prob([2, 1])}`, "4/9");
 */
export class Joint extends Shown {
  /** @internal */
  override get native(): native.Joint {
    return super.native as native.Joint;
  }

  /** From outcomes with relative weights. */
  static from(
    weights: Iterable<readonly [readonly number[], Exact]>,
    options: LimitOptions = {},
  ): Joint {
    const [pairs, limits] = [json([...weights]), json(known(options, "limits").limits)];
    return new Joint(Handle.now(() => native.Joint.of(pairs, limits)));
  }

  /** The table that `save` gave this for, in any language. */
  static restore(saved: string, options: LimitOptions = {}): Joint {
    return new Joint(Handle.now(() => native.Joint.restore(...restoring(saved, options))));
  }

  /** The chance that the cap on explosions stopped some die. */
  get truncated(): Fraction {
    return fraction(this.native.truncated());
  }

  /** For the table of a `chain`, the chance that the process never ends. */
  get neverEnds(): Fraction {
    return fraction(this.native.never_ends());
  }

  prob(outcome: readonly number[]): Fraction {
    return fraction(this.native.prob(wholes("an outcome", outcome)));
  }

  /** The chance that `condition` holds. */
  chance(condition: (outcome: number[]) => unknown): Fraction {
    const holds = this.#holds(condition);
    return fraction(this.native.chance(holds));
  }

  outcomes(): number[][] {
    return report(this.native.outcomes()) as number[][];
  }

  items(): [number[], Fraction][] {
    return fractions(this.native.items()) as [number[], Fraction][];
  }

  /** The distribution of one part, counted from 0. */
  marginal(part: number): Dist {
    return derived(() => this.native.marginal(count("part", part)));
  }

  map<T extends Outcome>(f: (outcome: number[]) => T): Odds<T> {
    const shape = new Shape();
    const targets = json(this.outcomes().map((outcome) => Array.from(shape.read(f(outcome)))));
    return shape.odds(() => this.native.map(targets)) as Odds<T>;
  }

  /** The table given that `condition` holds. */
  given(condition: (outcome: number[]) => unknown): Joint {
    const holds = this.#holds(condition);
    return new Joint(Handle.now(() => this.native.given(holds)));
  }

  /** Draws an outcome, and then from what `next` gives for it. */
  andThen<T extends Next>(next: (outcome: number[]) => T): Odds<T> {
    const shape = new Shape();
    const after = (outcome: BigInt64Array): native.Joint =>
      shape.table(next(Array.from(outcome, safe)));
    return shape.odds(() => this.native.and_then({ after })) as Odds<T>;
  }

  /** Adds an independent roll, part by part. */
  plus(other: Joint | readonly number[]): Joint {
    const operand = Array.isArray(other)
      ? Joint.from([[other, 1]])
      : instance("an operand", other as Joint, Joint);
    return new Joint(Handle.now(() => this.native.plus(operand.native)));
  }

  /** The sum of so many rolls. */
  repeat(rolls: number): Joint {
    return new Joint(Handle.now(() => this.native.repeat(count("rolls", rolls))));
  }

  equals(other: Joint): boolean {
    return other instanceof Joint && this.native.equals(other.native);
  }

  /** The table as JSON, which every later release restores. */
  save(): string {
    return this.native.save();
  }

  #holds(condition: (outcome: number[]) => unknown): Uint8Array {
    return Uint8Array.from(this.outcomes(), (outcome) => (condition(outcome) ? 1 : 0));
  }
}

/**
 * What a callback's outcomes have been so far. The core takes them all as lists.
 * @internal
 */
export class Shape {
  isNumber: boolean | undefined;

  read(outcome: unknown): BigInt64Array {
    this.#agree(!Array.isArray(outcome));
    return wholes("an outcome", [outcome].flat());
  }

  /** A copy, for the core to take over. */
  table(next: Next): native.Joint {
    if (!(next instanceof Shown)) return native.Joint.constant(this.read(next));
    this.#agree(next instanceof Dist);
    return next instanceof Dist ? native.Joint.of_dist(next.native) : next.native.again();
  }

  odds(make: () => native.Joint): Dist | Joint {
    const joint = Handle.kept(make);
    if (!this.isNumber) return new Joint(joint);
    return new Dist(Handle.kept(() => borrow(joint.get(), (table) => table.marginal(0))));
  }

  #agree(isNumber: boolean): void {
    if (this.isNumber === !isNumber)
      throw failure("the outcomes must all be numbers, or all be lists");
    this.isNumber = isNumber;
  }
}
