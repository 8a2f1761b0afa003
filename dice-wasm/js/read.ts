// Reads what the core answers. Its declared shape says where the fractions and the users' names are.

import { safe } from "./convert.js";
import { Fraction } from "./fraction.js";
import { records } from "./generated/shapes.js";

/** The part of JSON Schema that the core uses, or else the class of an object. */
export interface Shape {
  object?: string;
  $ref?: string;
  type?: string;
  format?: string;
  anyOf?: Shape[];
  items?: Shape;
  prefixItems?: Shape[];
  properties?: Record<string, Shape>;
  additionalProperties?: Shape;
}

const camel = (name: string): string =>
  name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

export function read(shape: Shape = {}, data: unknown): unknown {
  const { $ref, anyOf, items, prefixItems, properties, additionalProperties } = shape;
  if (data === null) return null;
  if ($ref) return read(records[$ref.slice("#/$defs/".length)], data);
  if (anyOf) return read(anyOf[0], data);
  if (shape.format === "fraction") return new Fraction(data as string);
  if (typeof data === "number") return shape.type === "integer" ? safe(data) : data;
  if (Array.isArray(data))
    return data.map((item, index) => read(prefixItems?.[index] ?? items, item));
  if (!properties && !additionalProperties) return data;
  const entry = ([key, value]: [string, unknown]): [string, unknown] =>
    properties
      ? [camel(key), read(properties[key], value)]
      : [key, read(additionalProperties, value)];
  return Object.fromEntries(Object.entries(data as object).map(entry));
}
