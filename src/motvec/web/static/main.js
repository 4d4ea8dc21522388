// Shows the view that the address names: its form, and then its answer.
//
// A view has `values(place)`, what the address asks of it; `form(place)`, if it has one; and
// `answer(values, {model, ask})`, which gives its elements.

import { current, onNavigation } from "./router.js";
import { get } from "./api.js";
import { announce, h } from "./dom.js";
import { header } from "./header.js";
import { language, t } from "./i18n.js";
import { failure, substitution } from "./components/notices.js";
import * as analogy from "./views/analogy.js";
import * as compare from "./views/compare.js";
import * as docs from "./views/docs.js";
import * as map from "./views/map.js";
import * as model from "./views/model.js";
import * as similar from "./views/similar.js";
import * as similarity from "./views/similarity.js";

const VIEWS = { similar, map, analogy, similarity, compare, model, docs };
const [top, question, answer] = ["header", "question", "answer"].map((id) =>
  document.getElementById(id),
);

let pending = new AbortController();
let formShown = null;

/** `scroll` is where the page then stands; without it, the page stays where it is. */
async function show(scroll) {
  pending.abort();
  const { signal } = (pending = new AbortController());
  const place = current();
  const view = VIEWS[place.view];
  const values = view.values?.(place) ?? {};
  const words = ["word", "a", "b", "c"].map((name) => values[name]).filter(Boolean);
  document.title = [words.join(", "), t.views[place.view], "motvec"].filter(Boolean).join(" · ");
  showHeader(place);
  showForm(view, place, values);
  if (document.body.dataset.view !== place.view) answer.replaceChildren();
  document.body.dataset.view = place.view;

  answer.setAttribute("aria-busy", "true");
  const ask = (path, parameters) => get(path, { model: place.model.name, ...parameters }, signal);
  const content = await view.answer(values, { model: place.model, ask }).catch(failure);
  if (signal.aborted) return;
  const hadFocus = answer.contains(document.activeElement);
  answer.replaceChildren(h("div", {}, substitution(place), content));
  answer.setAttribute("aria-busy", "false");
  if (hadFocus) answer.focus({ preventScroll: true });
  if (scroll !== undefined) scrollTo(0, scroll);
  announce(answer.querySelector("h1")?.textContent ?? "");
}

function showHeader(place) {
  const focused = top.contains(document.activeElement) && document.activeElement.id;
  top.replaceChildren(...header(place, Object.keys(VIEWS), () => show()));
  top.querySelector("[aria-current]").scrollIntoView({ block: "nearest", inline: "nearest" });
  if (focused) document.getElementById(focused).focus();
}

/** The form stays while only its values change, and so keeps the cursor. */
function showForm(view, place, values) {
  const key = JSON.stringify([place.view, place.model.name, language]);
  if (key !== formShown) question.replaceChildren(h("div", {}, view.form?.(place)));
  formShown = key;
  for (const field of question.querySelectorAll("[name]")) field.value = values[field.name];
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select")) return;
  event.preventDefault();
  question.querySelector("input")?.select();
});

onNavigation(show);
show();
if (!location.search) question.querySelector("input")?.focus();
