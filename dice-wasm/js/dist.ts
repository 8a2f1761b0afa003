// Distributions and joint tables. A callback's outcomes decide which of the two it gives.

import {
  type ByOutcome,
  type Exact,
  known,
  pairs,
  safe,
  string,
  whole,
  wholeList,
  wholes,
} from "./convert.js";
import type { Fraction } from "./fraction.js";
import { DistMethods, JointMethods, WordsMethods } from "./generated/methods.js";
import { Handle, borrow } from "./handle.js";
import { Held, ask, ofClass, restoring, wrappers } from "./held.js";
import { failure } from "./host.js";
import type { LimitOptions } from "./limits.js";
import { type Native, and_then, certain } from "./native.js";

export type Outcome = number | readonly number[];
/** A table, or an outcome that is certain. */
export type Next = Dist | Joint | Outcome;
/** The table of such outcomes. */
export type Odds<T> = T extends number | Dist ? Dist : T extends string ? Words : Joint;
export type Comparison = "<" | "<=" | "==" | "!=" | ">=" | ">";

/** The table of what a callback gave for each outcome of `joint`, in order. */
function gathered(joint: Joint, targets: unknown[]): Dist | Joint | Words {
  if (targets.every((target) => typeof target === "string"))
    return joint.call("words", { targets }) as Words;
  const shape = new Shape();
  const lists = targets.map((target) => Array.from(shape.read(target)));
  return shape.odds(() => (joint.call("map", { targets: lists }) as Joint).native.again());
}

/**
 * The exact distribution of an integer. Operands are independent, so `d.plus(d)` is two rolls.
 * @example
 * const d6 = dc.dist("d6");
 * assert.ok(d6.plus(d6).equals(dc.dist("2d6")));
 * assert.equal(`${d6.beats(dc.Dist.from({ 1: 2, 6: 1 }))}`, "5/9");
 */
export class Dist extends DistMethods {
  static {
    wrappers.Dist = (handle): Dist => new Dist(handle);
  }

  /** From outcomes with relative weights. */
  static from(weights: ByOutcome<Exact>, options: LimitOptions = {}): Dist {
    return ask("new_dist", { weights: pairs(weights), ...known(options, "limits") }) as Dist;
  }

  /** The table that `save` gave this for, in any language. */
  static restore(saved: string, options: LimitOptions = {}): Dist {
    return ask("restore_dist", restoring(saved, options)) as Dist;
  }

  plus(other: Dist | number): Dist {
    return this.call("plus", {}, this.#operand(other)) as Dist;
  }

  minus(other: Dist | number): Dist {
    return this.call("minus", {}, this.#operand(other)) as Dist;
  }

  times(other: Dist | number): Dist {
    return this.call("times", {}, this.#operand(other)) as Dist;
  }

  /** The quotient, rounded down. */
  divFloor(other: Dist | number): Dist {
    return this.call("div_floor", {}, this.#operand(other)) as Dist;
  }

  /** The greater of this and `other`. */
  highest(other: Dist | number): Dist {
    return this.call("highest", {}, this.#operand(other)) as Dist;
  }

  /** The lesser of this and `other`. */
  lowest(other: Dist | number): Dist {
    return this.call("lowest", {}, this.#operand(other)) as Dist;
  }

  /** The chance that this is strictly greater than `other`. */
  beats(other: Dist | number): Fraction {
    return this.call("beats", {}, this.#operand(other)) as Fraction;
  }

  /** The table that is 1 where the comparison with `other` holds, and else 0. */
  compare(sign: Comparison, other: Dist | number): Dist {
    return this.call("compare", { sign: string("sign", sign) }, this.#operand(other)) as Dist;
  }

  map<T extends Outcome | string>(f: (outcome: number) => T): Odds<T> {
    const targets = this.outcomes().map((outcome) => f(outcome));
    if (targets.some((target) => typeof target === "string" || Array.isArray(target)))
      return gathered(this.call("joint") as Joint, targets) as Odds<T>;
    return this.call("map", { targets: wholeList("a mapped outcome", targets) }) as Odds<T>;
  }

  /** The distribution given that `condition` holds. */
  given(condition: (outcome: number) => unknown): Dist {
    return this.call("given", {
      kept: this.outcomes().filter((outcome) => condition(outcome)),
    }) as Dist;
  }

  /** Draws an outcome, and then from what `next` gives for it. */
  andThen<T extends Next>(next: (outcome: number) => T): Odds<T> {
    const shape = new Shape();
    const after = ([outcome = 0n]: BigInt64Array): Native => shape.table(next(safe(outcome)));
    return shape.odds(() =>
      borrow(shape.joint(this), (own) => and_then(own, { after })),
    ) as Odds<T>;
  }

  equals(other: Dist): boolean {
    return other instanceof Dist && (this.call("equals", {}, other) as boolean);
  }

  #operand(other: Dist | number): Dist {
    return other instanceof Dist
      ? other
      : (this.call("constant", { value: whole("an operand", other) }) as Dist);
  }
}

/**
 * The exact distribution of a list of integers.
 * @example
 * const die = dc.Joint.from([[[1, 0], 2], [[0, 1], 1]]);
 * assert.equal(`${die.repeat(3).prob([2, 1])}`, "4/9");
 */
export class Joint extends JointMethods {
  static {
    wrappers.Joint = (handle): Joint => new Joint(handle);
  }

  /** From outcomes with relative weights. */
  static from(
    weights: Iterable<readonly [readonly number[], Exact]>,
    options: LimitOptions = {},
  ): Joint {
    return ask("new_joint", { weights: [...weights], ...known(options, "limits") }) as Joint;
  }

  /** The table that `save` gave this for, in any language. */
  static restore(saved: string, options: LimitOptions = {}): Joint {
    return ask("restore_joint", restoring(saved, options)) as Joint;
  }

  /** The chance that `condition` holds. */
  chance(condition: (outcome: number[]) => unknown): Fraction {
    return this.call("chance", { holds: this.#holds(condition) }) as Fraction;
  }

  map<T extends Outcome | string>(f: (outcome: number[]) => T): Odds<T> {
    return gathered(
      this,
      this.outcomes().map((outcome) => f(outcome)),
    ) as Odds<T>;
  }

  /** The table given that `condition` holds. */
  given(condition: (outcome: number[]) => unknown): Joint {
    return this.call("given", { holds: this.#holds(condition) }) as Joint;
  }

  /** Draws an outcome, and then from what `next` gives for it. */
  andThen<T extends Next>(next: (outcome: number[]) => T): Odds<T> {
    const shape = new Shape();
    const after = (outcome: BigInt64Array): Native => shape.table(next(Array.from(outcome, safe)));
    return shape.odds(() => and_then(this.native, { after })) as Odds<T>;
  }

  /** Adds an independent roll, part by part. */
  plus(other: Joint | readonly number[]): Joint {
    const operand = Array.isArray(other)
      ? Joint.from([[other, 1]])
      : ofClass("an operand", other as Joint, "Joint");
    return this.call("plus", {}, operand) as Joint;
  }

  equals(other: Joint): boolean {
    return other instanceof Joint && (this.call("equals", {}, other) as boolean);
  }

  #holds(condition: (outcome: number[]) => unknown): boolean[] {
    return this.outcomes().map((outcome) => Boolean(condition(outcome)));
  }
}

/**
 * The exact distribution of a word. `map` gives one when its function gives text.
 * @example
 * assert.equal(`${dc.dist("d20").map((face) => (face > 8 ? "hit" : "miss")).prob("hit")}`, "3/5");
 */
export class Words extends WordsMethods {
  static {
    wrappers.Words = (handle): Words => new Words(handle);
  }

  /** The table that `save` gave this for, in any language. */
  static restore(saved: string, options: LimitOptions = {}): Words {
    return ask("restore_words", restoring(saved, options)) as Words;
  }

  /** Each possible word with its chance. */
  items(): [string, Fraction][] {
    return this.outcomes().map((word) => [word, this.prob(word)]);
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
  table(next: Next): Native {
    if (!(next instanceof Held)) return certain(this.read(next));
    this.#agree(next instanceof Dist);
    return next instanceof Dist
      ? this.joint(next)
      : ofClass("a table", next, "Joint").native.again();
  }

  joint(dist: Dist): Native {
    return dist.native.call("joint", "{}", []) as Native;
  }

  odds(make: () => Native): Dist | Joint {
    const joint = new Joint(Handle.kept(make));
    return this.isNumber ? joint.marginal(0) : joint;
  }

  #agree(isNumber: boolean): void {
    if (this.isNumber === !isNumber)
      throw failure("the outcomes must all be numbers, or all be lists");
    this.isNumber = isNumber;
  }
}
