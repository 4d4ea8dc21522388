// A word in the sentences of a corpus. They come after the rest of the page, as they take longer.

import { h } from "../dom.js";
import { percent, t } from "../i18n.js";
import { settings } from "../config.js";
import { csvButtons, fileName } from "./csv.js";
import { section } from "./words.js";

const COLUMNS = ["before", "match", "after", "source", "url", "date"];

export function examples(word, model, ask) {
  const holder = h("div.examples");
  const show = (actions, ...content) =>
    holder.replaceChildren(section(t.examples, actions, content));

  async function search(top) {
    holder.setAttribute("aria-busy", "true");
    try {
      const found = await ask("api/examples", { word, top });
      const hadFocus = holder.contains(document.activeElement);
      const most = settings.examples.most;
      const more = h("button.more", { onclick: () => search(most) }, t.moreExamples);
      show(
        found.examples.length > 0 && csvButtons(fileName(word, "examples"), COLUMNS, found.examples),
        h("ol", { tabindex: -1 }, found.examples.map(example)),
        found.partial && h("p.soft", {}, t.partial(percent(Math.min(found.searched, 0.999)))),
        !found.partial && !found.examples.length && h("p.soft", {}, t.noExample),
        found.examples.length === top && top < most && more,
      );
      if (hadFocus) holder.querySelector("ol").focus({ preventScroll: true });
    } catch (error) {
      show(null, h("p.soft", {}, error.message));
    }
    holder.setAttribute("aria-busy", "false");
  }

  show(null, h("p.soft", {}, model.has_examples ? t.searching : t.noCorpus(h("code", {}, "--corpus"))));
  if (model.has_examples) search(settings.examples.usual);
  return holder;
}

function example({ before, match, after, source, url, date }) {
  const origin = url
    ? h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, url.replace(/^\w+:\/\//, ""))
    : h("span", {}, source);
  return h(
    "li",
    {},
    h("blockquote", { lang: "fr" }, before, h("mark", {}, match), after),
    h("p.source", {}, origin, date && h("time", {}, date.slice(0, 10))),
  );
}
