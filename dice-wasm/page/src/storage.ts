// What is kept on the device. A browser may refuse storage, and then nothing is.

type Place = "localStorage" | "sessionStorage";

export function stored(place: Place, key: string): unknown {
  try {
    return JSON.parse(window[place].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

export function store(place: Place, key: string, value: unknown): void {
  try {
    window[place].setItem(key, JSON.stringify(value));
  } catch {
    // The address still has the inputs.
  }
}
