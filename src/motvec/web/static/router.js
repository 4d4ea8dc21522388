// The URL holds the whole query, so every view can be linked to and gone back to.

import { withQuery } from "./api.js";
import { indexes, models } from "./config.js";

const HOME = indexes.length ? "search" : "similar";

export function current() {
  const query = Object.fromEntries(new URLSearchParams(location.search));
  const model = models.find(({ name }) => name === query.model) ?? models[0];
  return { view: location.pathname.split("/").pop() || HOME, query, model };
}

/** A view's URL. It keeps the current model, unless the parameters name another. */
export function href(view, parameters = {}) {
  const model = parameters.model ?? (models.length > 1 ? current().model.name : null);
  return withQuery(view, { ...parameters, model });
}

/** The current URL, with some parameters changed. */
export function hrefWith(parameters) {
  const { view, query } = current();
  return href(view, { ...query, model: null, ...parameters });
}

const memories = new Map();

/** An object that stays with this entry of the history, through a redraw or the back button. */
export function memory(initial) {
  if (!history.state?.entry) history.replaceState({ ...history.state, entry: Math.random() }, "");
  const { entry } = history.state;
  if (!memories.has(entry)) memories.set(entry, initial);
  return memories.get(entry);
}

export function navigate(url) {
  if (new URL(url, location).href !== location.href) {
    // The browser's own scroll restoration would run before the results have loaded.
    history.replaceState({ ...history.state, scrollY }, "");
    history.pushState(null, "", url);
  }
  dispatchEvent(new Event("navigated"));
}

export function onNavigation(show) {
  addEventListener("popstate", ({ state }) => show(state?.scrollY));
  addEventListener("navigated", () => show(0));
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([target], [download])");
    const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (!link || !isPlain || event.defaultPrevented) return;
    event.preventDefault();
    navigate(link.getAttribute("href"));
  });
}
