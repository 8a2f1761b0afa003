// Expressions, and the rolls of them.

import {
  count,
  known,
  optionalCount,
  optionalJson,
  safe,
  string,
  variablesJson,
  wholeList,
} from "./convert.js";
import { Dist } from "./dist.js";
import type { Fraction } from "./fraction.js";
import { ExprMethods, RollMethods } from "./generated/methods.js";
import type { Dialect, NextDice } from "./generated/records.js";
import { Handle, borrow } from "./handle.js";
import { ask, restoring, wrappers } from "./held.js";
import type { LimitOptions } from "./limits.js";
import * as native from "./native.js";

/** Numbers or notation by name, nested or with dotted keys. */
export type Variables = Readonly<Record<string, unknown>>;

export interface ParseOptions extends LimitOptions {
  dialect?: Dialect;
  variables?: Variables;
}

export interface DepthOptions {
  /** How many times a die may explode. */
  explodeDepth?: number;
}

export const CHAT_LENGTH = 2000;

function parser(text: string, options: ParseOptions): () => native.Native {
  const [dialect, values, limits] = [
    string("dialect", options.dialect ?? "default"),
    variablesJson(options.variables),
    optionalJson(options.limits),
  ];
  return () => native.parse(string("the notation", text), dialect, values, limits);
}

/**
 * Reads and checks notation.
 * @example
 * assert.equal(`${dc.parse("1d8 + @str", { variables: { str: 3 } }).mean}`, "15/2");
 */
export function parse(text: string, options: ParseOptions = {}): Expr {
  return new Expr(Handle.now(parser(text, known(options, "dialect", "variables", "limits"))));
}

/**
 * The exact distribution of notation.
 * @example
 * assert.equal(dc.dist("4d6kh3").atLeast(15).toString(), "25/108");
 */
export function dist(text: string, options: ParseOptions & DepthOptions = {}): Dist {
  const read = parser(text, known(options, "dialect", "variables", "limits", "explodeDepth"));
  const depth = optionalCount("explodeDepth", options.explodeDepth);
  return new Dist(Handle.now(() => borrow(read(), (expr) => native.dist(expr, depth))));
}

/**
 * The names of the variables in notation, each once, in order.
 * @example
 * assert.deepEqual(dc.variables("1d20 + @{str} + ?{Bonus|0}", { dialect: "roll20" }), ["str", "Bonus"]);
 */
export function variables(text: string, options: { dialect?: Dialect } = {}): string[] {
  const dialect = string("dialect", known(options, "dialect").dialect ?? "default");
  return ask("variables", { text: string("the notation", text), dialect }) as string[];
}

/**
 * An expression that is known to be valid. `toString` gives a tidy form of it.
 * @example
 * assert.equal(dc.parse("2d6+3").doubled().replay([1, 2, 3, 4]).total, 13);
 */
export class Expr extends ExprMethods {
  static {
    wrappers.Expr = (handle): Expr => new Expr(handle);
  }

  /** The expression split by damage type. */
  get parts(): [string | null, Expr][] {
    const types = this.call("types") as (string | null)[];
    return types.map((type, index) => [type, this.call("part", { index }) as Expr]);
  }

  dist(options: DepthOptions = {}): Dist {
    const depth = optionalCount("explodeDepth", known(options, "explodeDepth").explodeDepth);
    return new Dist(Handle.now(() => native.dist(this.native, depth)));
  }

  /** The dice to roll after the faces so far, a whole pool at a time, or `null` when done. */
  nextDice(faces: Iterable<number> = []): NextDice | null {
    return this.call("next_dice", { faces: wholeList("a face", faces) }) as NextDice | null;
  }

  override toString(): string {
    return this.call("line") as string;
  }
}

/**
 * One roll, with every die. `toString` gives it as a line.
 * @example
 * const roll = new dc.Roller({ seed: "friday" }).roll("1d20+5 adv");
 * assert.deepEqual([roll.total, roll.natural, roll.dice[1].kept], [24, 19, false]);
 */
export class Roll extends RollMethods {
  static {
    wrappers.Roll = (handle): Roll => new Roll(handle);
  }

  readonly total: number;

  /** @internal */
  constructor(handle: Handle<native.Native>, total?: bigint) {
    super(handle);
    this.total = total === undefined ? (this.call("total") as number) : safe(total);
  }

  /** The roll that `save` gave this for. Its faces are replayed, so a false total is refused. */
  static restore(saved: string, options: LimitOptions = {}): Roll {
    return ask("restore_roll", restoring(saved, options)) as Roll;
  }

  /** The exact total of each damage type; `null` is the type of what has no label. */
  get byType(): Map<string | null, Fraction> {
    return new Map(this.call("by_type") as [string | null, Fraction][]);
  }

  /** The line in Markdown, with users' text escaped, shortened to fit. */
  markdown(maxLength = CHAT_LENGTH): string {
    return this.call("markdown", { max_length: count("maxLength", maxLength) }) as string;
  }

  override toString(): string {
    return this.call("line") as string;
  }
}
