// A word's entry: its frequency, its neighbours, and sentences that use it.

import { hrefWith } from "../router.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { fileName } from "../components/download.js";
import { examples } from "../components/examples.js";
import * as fields from "../components/form.js";
import { wholeNumber } from "../components/inputs.js";
import { neighbours } from "../components/neighbours.js";
import { emptyState, lookUp } from "../components/notices.js";
import * as words from "../components/words.js";
import { settings } from "../config.js";

export function values({ query }) {
  return { word: fields.textParam(query.word), top: query.top ?? settings.top.default };
}

export function form({ model }) {
  return fields.form(
    t.search,
    fields.wordField("word", t.word, model.samples.words[0][0], model),
    fields.numberField("top", t.neighbours),
  );
}

export async function render({ word, top }, { model, request }) {
  wholeNumber(top, t.neighbours, settings.top);
  if (!word) return emptyState("similar", ["word"], model.samples.words);
  const { entries, forms, isKnown, notices } = await lookUp(request, { word }, model);
  if (!isKnown) return notices;
  const { results } = await request("api/similar", { word, top, frequency: true });
  const name = fileName(forms[0], "neighbours");
  return [
    notices,
    words.heading(words.word(forms[0]), words.frequency(entries[0], model), spellings(forms[0], request)),
    h(
      "div.columns",
      {},
      neighbours(t.nearest, name, results, model, (near) => hrefWith({ word: near })),
      examples(forms[0], model, request),
    ),
  ];
}

/** Words that differ only by accents or case: a large model holds "etre" as well as "être". */
function spellings(form, request) {
  const container = h("span.spellings");
  const isVariant = (other) => other !== form && !other.localeCompare(form, "fr", { sensitivity: "base" });
  const link = (other, n) => [n > 0 && ", ", words.wordLink(other, hrefWith({ word: other, exact: true }))];
  const show = ({ words: found }) => {
    const variants = found.filter(isVariant);
    if (variants.length) container.append(h("span", {}, ` · ${t.seeAlso} `, variants.map(link)));
  };
  request("api/complete", { prefix: form }).then(show, () => null);
  return container;
}
