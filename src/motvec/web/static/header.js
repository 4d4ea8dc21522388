// The bar at the top: the views, the model, the language and the theme.

import { current, hrefWith, navigate, href } from "./router.js";
import { h, iconButton } from "./dom.js";
import { switchLanguage, t } from "./i18n.js";
import { getPreference, setPreference } from "./preferences.js";
import { models } from "./config.js";

const HALF_MOON =
  "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14v14m1.5-13.7v13.4m1.5-13v12.6m1.5-11.6v10.6";
const FIRST_FIELD = { analogy: "a", similarity: "a" };
const root = document.documentElement;

root.dataset.theme = getPreference("theme") ?? "system";

export function header({ view, query, model }, views, refresh) {
  const word = query.word ?? query.a;
  const tab = (name) => {
    const other = ["compare", "shift"].includes(name) ? query.other : null;
    const url = name === view ? hrefWith({}) : href(name, { [FIRST_FIELD[name] ?? "word"]: word, other });
    const attributes = { id: `tab-${name}`, href: url, "aria-current": name === view && "page" };
    return h("a", attributes, t.views[name]);
  };
  const api = h("a", { id: "tab-docs", href: "docs", target: "_blank" }, t.views.docs);
  const translate = () => {
    switchLanguage();
    refresh();
  };
  return [
    h("a.brand", { href: href("./") }, h("img", { src: "static/icon.svg", alt: "" }), "motvec"),
    h("nav", { "aria-label": t.tools }, views.map(tab), api),
    h(
      "div.choices",
      {},
      view !== "search" && modelChoice(model), // an index has its own
      h(
        "button.square",
        { id: "language", "aria-label": t.other.name, lang: t.other.code, onclick: translate },
        t.other.code.toUpperCase(),
      ),
      iconButton(t.switchTheme, HALF_MOON, switchTheme),
    ),
  ];
}

function modelChoice(model) {
  if (models.length === 1) return h("span.only-model", { title: t.views.model }, model.name);
  const onchange = ({ target }) => {
    const { other } = current().query; // to choose the other of a pair is to swap them
    navigate(hrefWith({ model: target.value, other: other === target.value ? model.name : other }));
  };
  const option = ({ name }) => h("option", { value: name, selected: name === model.name }, name);
  return h("select", { id: "model", "aria-label": t.views.model, onchange }, models.map(option));
}

function switchTheme() {
  const isDark = getComputedStyle(root).colorScheme === "dark";
  root.dataset.theme = isDark ? "light" : "dark";
  setPreference("theme", root.dataset.theme);
}
