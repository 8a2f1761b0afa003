// Keeps the module alive after a panic or an overflow of the stack.
//
// Either leaves native frames without running their ends, so the module's own stack would stay
// where it was, and a few such faults would use it up.

let panicMessage: string | undefined;

/** The native half calls this just before a panic traps. */
export function notePanic(message: string): void {
  panicMessage = message;
}

function explained(error: unknown): unknown {
  if (!(error instanceof WebAssembly.RuntimeError)) return error;
  const cause = panicMessage ?? error.message;
  panicMessage = undefined;
  return new Error(`a fault in dice-core; please report it: ${cause}`, { cause: error });
}

/** The generated glue calls the module through these. */
export function guarded(exports: WebAssembly.Exports): WebAssembly.Exports {
  const pointer = exports.__stack_pointer as WebAssembly.Global;
  const top: unknown = pointer.value;
  let depth = 0;
  const guard =
    (call: (...values: unknown[]) => unknown) =>
    (...values: unknown[]): unknown => {
      const outer = depth++;
      try {
        return call(...values);
      } catch (error) {
        // Within a callback, the frames of the outer call are still in use.
        if (outer === 0) pointer.value = top;
        throw explained(error);
      } finally {
        depth = outer;
      }
    };
  const entries = Object.entries(exports).map(([name, value]) => [
    name,
    typeof value === "function" ? guard(value as () => unknown) : value,
  ]);
  return Object.fromEntries(entries) as WebAssembly.Exports;
}
