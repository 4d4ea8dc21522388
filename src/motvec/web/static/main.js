// Shows the view that the URL names: its form, and then its results.
//
// A view exports `values(route)`, its inputs from the URL; `form(route)`, if it has one; and
// `render(values, {model, request})`, which returns its elements. It has no tab if `isOffered` is false.

import { current, onNavigation } from "./router.js";
import { get } from "./api.js";
import { announce, h } from "./dom.js";
import { header } from "./header.js";
import { language, t } from "./i18n.js";
import { failure, modelFallbackNotice } from "./components/notices.js";
import * as analogy from "./views/analogy.js";
import * as compare from "./views/compare.js";
import * as map from "./views/map.js";
import * as model from "./views/model.js";
import * as search from "./views/search.js";
import * as shift from "./views/shift.js";
import * as similar from "./views/similar.js";
import * as similarity from "./views/similarity.js";

const VIEWS = { search, similar, map, analogy, similarity, compare, shift, model };
const TABS = Object.keys(VIEWS).filter((name) => VIEWS[name].isOffered ?? true);
const [top, queryPanel, results] = ["header", "query", "results"].map((id) =>
  document.getElementById(id),
);

let pending = new AbortController();
let shown = {}; // the form's view, key and values

/** `scroll` is the position to restore; without it, the page does not scroll. */
async function show(scroll) {
  pending.abort();
  const { signal } = (pending = new AbortController());
  const route = current();
  const view = VIEWS[route.view];
  const values = view.values?.(route) ?? {};
  const words = ["query", "word", "a", "b", "c"].map((name) => values[name]).filter(Boolean);
  document.title = [words.join(", "), t.views[route.view], "motvec"].filter(Boolean).join(" · ");
  showHeader(route);
  showForm(view, route, values);
  if (document.body.dataset.view !== route.view) results.replaceChildren();
  document.body.dataset.view = route.view;

  results.setAttribute("aria-busy", "true");
  const common = { model: route.model.name, exact: route.query.exact };
  const request = (path, parameters) => get(path, { ...common, ...parameters }, signal);
  const content = await view.render(values, { model: route.model, request }).catch(failure);
  if (signal.aborted) return;
  const hadFocus = results.contains(document.activeElement);
  results.replaceChildren(h("div", {}, modelFallbackNotice(route), content));
  results.setAttribute("aria-busy", "false");
  if (hadFocus) results.focus({ preventScroll: true });
  if (scroll !== undefined) scrollTo(0, scroll);
  announce(results.querySelector("h1")?.textContent ?? "");
}

function showHeader(route) {
  const focused = top.contains(document.activeElement) && document.activeElement.id;
  top.replaceChildren(...header(route, TABS, () => show()));
  if (focused) document.getElementById(focused).focus();
}

/**
 * The form is kept while only its values change, so that it keeps the focus. Made again for
 * another model or language, it keeps what has been typed.
 */
function showForm(view, route, values) {
  const key = JSON.stringify([route.view, route.model.name, language]);
  const filled = { ...values };
  if (key !== shown.key) {
    for (const { name, value } of view === shown.view ? queryPanel.querySelectorAll("input") : []) {
      if (values[name] === shown.values[name]) filled[name] = value;
    }
    queryPanel.replaceChildren(h("div", {}, view.form?.(route)));
  }
  shown = { view, key, values };
  for (const field of queryPanel.querySelectorAll("[name]")) field.value = filled[field.name];
  queryPanel.querySelector(".missing")?.replaceChildren();
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select")) return;
  event.preventDefault();
  queryPanel.querySelector("input")?.select();
});

document.getElementById("not-loaded").remove();
onNavigation(show);
show();
if (!location.search) queryPanel.querySelector(".word input")?.focus();
