// Checks arguments on their way in. Left alone, wasm-bindgen would round or wrap them in silence.

import { failure } from "./host.js";

const MOST_COUNT = 2 ** 32 - 1;

export function whole(name: string, value: unknown): bigint {
  if (typeof value === "number" && Number.isSafeInteger(value)) return BigInt(value);
  throw failure(`${name} must be a whole number of at most 53 bits, not ${describe(value)}`);
}

export function wholes(name: string, values: Iterable<unknown>): BigInt64Array {
  return BigInt64Array.from(values, (value) => whole(name, value));
}

export function wholeList(name: string, values: Iterable<unknown>): bigint[] {
  return [...wholes(name, values)];
}

export function count(name: string, value: unknown, most = MOST_COUNT): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= most)
    return value;
  throw failure(`${name} must be a whole number from 0 to ${most}, not ${describe(value)}`);
}

export function optionalCount(name: string, value: unknown): number | undefined {
  return value === undefined ? undefined : count(name, value);
}

export function string(name: string, value: unknown): string {
  if (typeof value === "string") return value;
  throw failure(`${name} must be a string, not ${describe(value)}`);
}

/** A number that is read exactly: `0.3`, `"30%"`, `"3/10"` or a fraction. */
export type Exact = number | string | { readonly numerator: bigint; toString(): string };

export function exact(_name: string, value: Exact): string {
  return String(value);
}

export function seedText(seed: unknown): string {
  return typeof seed === "string" || typeof seed === "bigint"
    ? String(seed)
    : String(whole("a seed that is no string", seed));
}

/** Refuses a misspelt option, which would else be ignored. */
export function known<T extends object>(options: T, ...names: (keyof T & string)[]): T {
  if (Object(options) !== options)
    throw failure(`options must be an object, not ${describe(options)}`);
  const stray = Object.keys(options).find((name) => !(names as string[]).includes(name));
  if (stray === undefined) return options;
  throw failure(`unknown option ${JSON.stringify(stray)}; the known ones are ${names.join(", ")}`);
}

/** JSON for the core's reader. */
export function json(data: unknown = {}): string {
  return JSON.stringify(data, (key, value: unknown) => {
    if (typeof value === "bigint") return String(value);
    if (value instanceof Map) return Object.fromEntries(value) as unknown;
    if (value instanceof Set) return [...(value as Set<unknown>)];
    if (typeof value === "function" || (typeof value === "number" && !Number.isFinite(value))) {
      throw failure(`${JSON.stringify(key)} cannot be ${describe(value)}`);
    }
    return value;
  });
}

export function optionalJson(data: unknown): string | undefined {
  return data === undefined ? undefined : json(data);
}

/** A host's data may hold anything, even itself. What is no data is left out, and so is missing if it is used. */
export function variablesJson(variables: object | undefined): string | undefined {
  const parents: unknown[] = [];
  return (
    variables &&
    JSON.stringify(variables, function (this: unknown, _, value: unknown) {
      parents.length = parents.indexOf(this) + 1;
      if (parents.includes(value)) return undefined;
      const plain: unknown = value instanceof Map ? Object.fromEntries(value) : value;
      parents.push(value, plain);
      return typeof plain === "bigint" ? String(plain) : plain;
    })
  );
}

/** A table by outcome, as an object, a `Map` or a list of pairs. */
export type ByOutcome<T> = Readonly<Record<number, T>> | Iterable<readonly [number, T]>;

export function pairs<T>(table: ByOutcome<T>): unknown[] {
  return Symbol.iterator in table ? [...table] : Object.entries(table);
}

/** A result of the core as a number, unless that would round it. */
export function safe(value: bigint | number): number {
  if (Number.isSafeInteger(Number(value))) return Number(value);
  throw failure("a result does not fit in the 53 bits of a JavaScript number", "overflow");
}

export function describe(value: unknown): string {
  return typeof value === "number" || value == null
    ? String(value)
    : `a value of type ${typeof value}`;
}
