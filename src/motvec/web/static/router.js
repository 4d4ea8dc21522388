// The address is the page's whole state, so every view can be linked to and gone back to.

import { withQuery } from "./api.js";
import { models } from "./config.js";

export function current() {
  const query = Object.fromEntries(new URLSearchParams(location.search));
  const model = models.find(({ name }) => name === query.model) ?? models[0];
  return { view: location.pathname.split("/").pop() || "similar", query, model };
}

/** The model goes along, unless the parameters name another. */
export function href(view, parameters = {}) {
  const model = parameters.model ?? (models.length > 1 ? current().model.name : null);
  return withQuery(view, { ...parameters, model });
}

/** This view, with some parameters changed. */
export function changed(parameters) {
  const { view, query } = current();
  return href(view, { ...query, model: null, ...parameters });
}

/** A number of the address, brought within its limits. */
export function bounded(text, { usual, most }) {
  const number = Number.parseInt(text, 10);
  return Math.max(1, Math.min(Number.isNaN(number) ? usual : number, most));
}

export function go(address) {
  if (new URL(address, location).href !== location.href) {
    // The browser would look for this place before the answer is back, and not find it.
    history.replaceState({ scrollY }, "");
    history.pushState(null, "", address);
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
    go(link.getAttribute("href"));
  });
}
