// A word in the sentences of a corpus. They load after the rest of the page, as they take longer.

import { h } from "../dom.js";
import { percent, t } from "../i18n.js";
import { settings } from "../config.js";
import { csvButtons } from "./csv.js";
import { fileName } from "./download.js";
import { section, sourceLink } from "./words.js";

const COLUMNS = ["before", "match", "after", "source", "url", "date"];

export function examples(word, model, request) {
  const container = h("div.examples");
  const show = (actions, ...content) =>
    container.replaceChildren(section(t.examples, actions, content));

  async function search(top) {
    container.setAttribute("aria-busy", "true");
    try {
      const found = await request("api/examples", { word, top });
      const hadFocus = container.contains(document.activeElement);
      const max = settings.examples.max;
      const more = h("button.more", { onclick: () => search(max) }, t.moreExamples);
      show(
        found.examples.length > 0 && csvButtons(fileName(word, "examples"), COLUMNS, found.examples),
        h("ol", { tabindex: -1 }, found.examples.map(example)),
        found.partial && h("p.muted", {}, t.partial(percent(Math.min(found.searched, 0.999)))),
        !found.partial && !found.examples.length && h("p.muted", {}, t.noExample),
        found.examples.length === top && top < max && more,
      );
      if (hadFocus) container.querySelector("ol").focus({ preventScroll: true });
    } catch (error) {
      show(null, h("p.muted", {}, error.message));
    }
    container.setAttribute("aria-busy", "false");
  }

  show(null, h("p.muted", {}, model.has_examples ? t.searching : t.noCorpus(h("code", {}, "--corpus"))));
  if (model.has_examples) search(settings.examples.default);
  return container;
}

function example({ before, match, after, source, url, date }) {
  return h(
    "li",
    {},
    h("blockquote", { lang: "fr" }, before, h("mark", {}, match), after),
    h("p.source", {}, sourceLink(source, url), date && h("time", {}, date.slice(0, 10))),
  );
}
