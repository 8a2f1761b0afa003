// Expressions, and the rolls of them.

import {
  count,
  json,
  known,
  optionalCount,
  variablesJson,
  safe,
  string,
  wholes,
} from "./convert.js";
import { type Dist, derived } from "./dist.js";
import { type Fraction, fraction } from "./fraction.js";
import { Handle, borrow } from "./handle.js";
import * as native from "./native.js";
import type { Die, Modifier, NextDice, Term } from "./reports.js";
import { type LimitOptions, Shown, report, restoring } from "./results.js";

export type Dialect = "default" | "roll20" | "foundry" | "avrae";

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

function parser(text: string, options: ParseOptions): () => native.Expr {
  const [dialect, values, limits] = [
    string("dialect", options.dialect ?? "default"),
    variablesJson(options.variables),
    json(options.limits),
  ];
  return () => native.Expr.parse(string("the notation", text), dialect, values, limits);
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
  return derived(() => borrow(read(), (expr) => expr.dist(depth)));
}

/**
 * The names of the variables in notation, each once, in order.
 * @example
 * assert.deepEqual(dc.variables("1d20 + @{str} + ?{Bonus|0}", { dialect: "roll20" }), ["str", "Bonus"]);
 */
export function variables(text: string, options: { dialect?: Dialect } = {}): string[] {
  const dialect = string("dialect", known(options, "dialect").dialect ?? "default");
  return report(native.variables(string("the notation", text), dialect)) as string[];
}

/**
 * An expression that is known to be valid. `toString` gives a tidy form of it.
 * @example
 * assert.equal(dc.parse("2d6+3").doubled().replay([1, 2, 3, 4]).total, 13);
 */
export class Expr {
  readonly #handle: Handle<native.Expr>;

  /** @internal */
  constructor(handle: Handle<native.Expr>) {
    this.#handle = handle;
  }

  /** @internal */
  get native(): native.Expr {
    return this.#handle.get();
  }

  /** The text as it was typed. */
  get text(): string {
    return this.native.text();
  }

  get dialect(): Dialect {
    return this.native.dialect() as Dialect;
  }

  /** The text after a `#`. */
  get comment(): string | null {
    return this.native.comment() ?? null;
  }

  /** Where the text has a meaning, though perhaps not the one that was meant. */
  get notes(): string[] {
    return this.native.notes();
  }

  /** The mean, with explosions uncut. */
  get mean(): Fraction {
    return fraction(this.native.mean());
  }

  /** The variance, with explosions uncut. */
  get variance(): Fraction {
    return fraction(this.native.variance());
  }

  /** The expression split by damage type. */
  get parts(): [string | null, Expr][] {
    const types = report(this.native.types()) as (string | null)[];
    return types.map((type, index) => [type, new Expr(new Handle(() => this.native.part(index)))]);
  }

  dist(options: DepthOptions = {}): Dist {
    const depth = optionalCount("explodeDepth", known(options, "explodeDepth").explodeDepth);
    return derived(() => this.native.dist(depth));
  }

  /** As a critical hit rolls it: each dice term twice, and each number once. */
  doubled(): Expr {
    return new Expr(Handle.now(() => this.native.doubled()));
  }

  /** The roll of these faces, in the order of `Roll.faces`. */
  replay(faces: Iterable<number>): Roll {
    const given = wholes("a face", faces);
    return new Roll(Handle.now(() => this.native.replay(given)));
  }

  /** The dice to roll after the faces so far, a whole pool at a time, or `null` when done. */
  nextDice(faces: Iterable<number> = []): NextDice | null {
    const given = wholes("a face", faces);
    return report(this.native.next_dice(given)) as NextDice | null;
  }

  /** The roll of faces in the order that `nextDice` asked for them. */
  supply(faces: Iterable<number>): Roll {
    const given = wholes("a face", faces);
    return new Roll(Handle.now(() => this.native.supply(given)));
  }

  toString(): string {
    return this.native.tidy();
  }
}

/**
 * One roll, with every die. `toString` gives it as a line.
 * @example
 * const roll = new dc.Roller({ seed: "friday" }).roll("1d20+5 adv");
 * assert.deepEqual([roll.total, roll.natural, roll.dice[1].kept], [24, 19, false]);
 */
export class Roll extends Shown {
  /** @internal */
  override get native(): native.Roll {
    return super.native as native.Roll;
  }
  readonly total: number;

  /** @internal */
  constructor(handle: Handle<native.Roll>, total = handle.get().total()) {
    super(handle);
    this.total = safe(total);
  }

  /** The roll that `save` gave this for. Its faces are replayed, so a false total is refused. */
  static restore(saved: string, options: LimitOptions = {}): Roll {
    return new Roll(Handle.now(() => native.Roll.restore(...restoring(saved, options))));
  }

  /** The total before it is rounded. */
  get exact(): Fraction {
    return fraction(this.native.exact());
  }

  /** The face of the d20, if exactly one is kept. */
  get natural(): number | null {
    const face = this.native.natural();
    return face === undefined ? null : safe(face);
  }

  get expr(): Expr {
    return new Expr(new Handle(() => this.native.expr()));
  }

  /** Every face in the order drawn. */
  get faces(): number[] {
    return Array.from(this.native.faces(), safe);
  }

  /** Every die, dropped ones too. */
  get dice(): Die[] {
    return report(this.native.dice()) as Die[];
  }

  /** The plain numbers that are added. */
  get modifiers(): Modifier[] {
    return report(this.native.modifiers()) as Modifier[];
  }

  /** The terms of the sum, each a tree with its span, sign and subtotal. */
  get terms(): Term[] {
    return report(this.native.terms()) as Term[];
  }

  /** The exact total of each damage type; `null` is the type of what has no label. */
  get byType(): Map<string | null, Fraction> {
    const totals = report(this.native.by_type()) as [string | null, string][];
    return new Map(totals.map(([type, total]) => [type, fraction(total)]));
  }

  /** The chance of this total or a higher one. */
  luck(): Fraction {
    return fraction(this.native.luck());
  }

  /** The line in Markdown, with users' text escaped, shortened to fit. */
  markdown(maxLength = CHAT_LENGTH): string {
    return this.native.markdown(count("maxLength", maxLength));
  }

  /** All of the roll as JSON, which every later release restores. */
  save(): string {
    return this.native.save();
  }

  override toString(): string {
    return this.native.line();
  }
}
