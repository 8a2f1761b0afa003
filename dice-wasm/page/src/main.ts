// Loads the page, and says so if that fails.

import { errorBox, fill, messageOf } from "./dom.js";

import("./tabs.js").then(
  () => {
    // A browser that blocks storage refuses this too, and the page then only needs the network.
    if ("serviceWorker" in navigator)
      navigator.serviceWorker.register("./offline.js").catch(() => undefined);
  },
  (error: unknown) => {
    const message = `The page could not be loaded. Check the connection, and reload it.\n${messageOf(error)}`;
    document.querySelector("main")?.replaceChildren(fill(errorBox(), message));
  },
);

// Only a pasted link changes the hash behind our back.
addEventListener("hashchange", () => {
  location.reload();
});
