// The bases of the classes: a value that the core holds, and the calls of its methods.

import { describe, json, known, optionalJson, string } from "./convert.js";
import { answers } from "./generated/shapes.js";
import { Handle } from "./handle.js";
import { DiceError, failure } from "./host.js";
import type { LimitOptions } from "./limits.js";
import { Native } from "./native.js";
import { type Shape, read } from "./read.js";

/** The arguments of a call that are data. */
export type Keywords = Record<string, unknown> & LimitOptions;

/**
 * How to wrap each class's values. Every class enters itself, so that none imports another.
 * @internal
 */
export const wrappers: Record<string, (handle: Handle<Native>) => unknown> = {};

/** One of these that was made again would be another roll, or would have lost its changes. */
const KEPT = ["Hands", "Measure", "Pool", "Tally"];

function invoke(
  owner: string,
  own: () => Native,
  name: string,
  all: Keywords,
  lent: Held[],
): unknown {
  const { limits, ...keywords } = all;
  const [text, bounds] = [json(keywords), optionalJson(limits)];
  const shape = answers[owner]?.[name] as Shape;
  const answer = (): unknown => {
    const others = lent.map((held) => held.native.again());
    return own().call(name, text, others, bounds);
  };
  if (!shape.object) return read(shape, JSON.parse(answer() as string));
  const handle = Handle[KEPT.includes(shape.object) ? "kept" : "now"](answer as () => Native);
  return wrappers[shape.object]?.(handle) ?? handle;
}

let functions: Native | undefined;

/**
 * Where files can be read at once, this loads the monsters. It takes itself away when it has.
 * @internal
 */
export const shelf: { fill?: () => void } = {};

/** Calls a function of the core. */
export function ask(name: string, keywords: Keywords = {}, ...lent: Held[]): unknown {
  try {
    return invoke("Functions", () => (functions ??= Native.package()), name, keywords, lent);
  } catch (error) {
    if (!shelf.fill || !needsMonsters(error)) throw error;
    shelf.fill();
    return ask(name, keywords, ...lent);
  }
}

/**
 * Whether an error says that `loadMonsters` must be awaited first.
 * @example
 * assert.equal(dc.needsMonsters(new Error("something else")), false);
 */
export function needsMonsters(error: unknown): boolean {
  return error instanceof DiceError && error.hint?.includes("loadMonsters") === true;
}

/** A record that the core can show. */
export interface Viewable {
  toText(): string;
  /** A fragment of HTML. Users' text is escaped. */
  toHtml(): string;
  toString(): string;
}

export function viewable<T extends object>(kind: string, record: T): T & Viewable {
  const snake = (key: string): string =>
    key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const inCoreSpelling = (_: string, value: unknown): unknown =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).map(([key, own]) => [snake(key), own]))
      : value;
  const view = (form: string) => ({
    value: () =>
      ask("view", {
        record: { [kind]: JSON.parse(json(record), inCoreSpelling) as unknown },
        form,
      }),
  });
  return Object.defineProperties(record, {
    toText: view("text"),
    toHtml: view("html"),
    toString: view("text"),
  }) as T & Viewable;
}

/** The arguments of a `restore`. With no limits, state keeps those that it was saved with. */
export function restoring(saved: string, options: LimitOptions): Keywords {
  return { saved: string("saved", saved), ...known(options, "limits") };
}

export function ofClass<T extends Held>(name: string, value: T, className: string): T {
  if (value instanceof Held && value.className === className) return value;
  throw failure(`${name} must be a ${className}, not ${describe(value)}`);
}

export abstract class Held {
  readonly #handle: Handle<Native>;

  /** @internal */
  constructor(handle: Handle<Native>) {
    this.#handle = handle;
  }

  /** @internal */
  abstract get className(): string;

  /** @internal */
  get native(): Native {
    return this.#handle.get();
  }

  /** @internal */
  call(name: string, keywords: Keywords = {}, ...lent: Held[]): unknown {
    return invoke(this.className, () => this.native, name, keywords, lent);
  }

  /** @internal */
  change(name: string, keywords: Keywords, ...lent: Held[]): void {
    const others = lent.map((held) => held.native.again());
    this.native.change(name, json(keywords), others);
  }
}

/** What the text and the HTML show, as plain data. Each part has a `kind`. */
export interface Summary {
  title: string | null;
  notes: string[];
  sections: { heading: string | null; parts: ({ kind: string } & Record<string, unknown>)[] }[];
}

export abstract class Shown extends Held {
  /** The result as lines of plain text. */
  toText(): string {
    return this.call("view", { form: "text" }) as string;
  }

  /** The result as a fragment of HTML, with its charts as SVG. Users' text is escaped. */
  toHtml(): string {
    return this.call("view", { form: "html" }) as string;
  }

  summary(): Summary {
    return JSON.parse(this.call("view", { form: "json" }) as string) as Summary;
  }

  override toString(): string {
    return this.toText();
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }
}
