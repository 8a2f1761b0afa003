// The inputs live after the `#` of the address, which a browser never sends to a server.

const saved = new URLSearchParams(location.hash.slice(1));

/** `found` where it has the shape of `usual`, since an address may be cut short or edited. */
export function shaped<T>(found: unknown, usual: T): T {
  if (Array.isArray(usual))
    return (
      Array.isArray(found)
        ? found.map((item: unknown) => shaped<unknown>(item, usual[0] ?? item))
        : usual
    ) as T;
  if (typeof found !== typeof usual || found === null) return usual;
  if (typeof usual !== "object" || usual === null) return found as T;
  const own = found as Record<string, unknown>;
  return Object.fromEntries(
    Object.entries(usual).map(([key, value]: [string, unknown]) => [key, shaped(own[key], value)]),
  ) as T;
}

function read(name: string): unknown {
  try {
    return JSON.parse(saved.get(name) ?? "null");
  } catch {
    return undefined;
  }
}

/** A link ends in this key, so one that was cut between two others can be told too. */
const LAST = "end";

/** Whether some of the address that the page was opened with cannot be read. */
export const isCutShort =
  [...saved.keys()].some((name) => name !== LAST && read(name) === undefined) ||
  (saved.has("whole") && !saved.has(LAST));

export function recall<T>(name: string, usual: T): T {
  return shaped(read(name), usual);
}

export function remember(name: string, value: unknown): void {
  saved.set(name, JSON.stringify(value));
  const inputs = [...saved].filter(
    ([key]) => key !== "whole" && key !== LAST && read(key) !== undefined,
  );
  history.replaceState(
    null,
    "",
    `#${new URLSearchParams([["whole", "1"], ...inputs, [LAST, "1"]]).toString()}`,
  );
}
