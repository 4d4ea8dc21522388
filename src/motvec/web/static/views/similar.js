// A word's entry: its frequency, its neighbours, and sentences that use it.

import { bounded, changed } from "../router.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { fileName } from "../components/csv.js";
import { examples } from "../components/examples.js";
import * as fields from "../components/form.js";
import { neighbours } from "../components/neighbours.js";
import { invitation, lookUp } from "../components/notices.js";
import * as words from "../components/words.js";
import { settings } from "../config.js";

export function values({ query }) {
  return { word: fields.asked(query.word), top: bounded(query.top, settings.top) };
}

export function form({ model }) {
  return fields.form(
    t.search,
    fields.wordField("word", t.word, model.samples.words[0][0], model),
    fields.numberField("top", t.neighbours, settings.top),
  );
}

export async function answer({ word, top }, { model, ask }) {
  if (!word) return invitation("similar", ["word"], model.samples.words);
  const { entries, forms, isKnown, notices } = await lookUp(ask, { word }, model);
  if (!isKnown) return notices;
  const { results } = await ask("api/similar", { word, top, frequency: true });
  const name = fileName(forms[0], "neighbours");
  return [
    notices,
    words.heading(words.word(forms[0]), words.frequency(entries[0], model), spellings(forms[0], ask)),
    h(
      "div.columns",
      {},
      neighbours(t.nearest, name, results, model, (near) => changed({ word: near })),
      examples(forms[0], model, ask),
    ),
  ];
}

/** Those that differ by accents or case alone: a large model holds "etre" as well as "être". */
function spellings(form, ask) {
  const holder = h("span.spellings");
  const isTwin = (other) => other !== form && !other.localeCompare(form, "fr", { sensitivity: "base" });
  const link = (other, n) => [n > 0 && ", ", words.wordLink(other, changed({ word: other }))];
  const show = ({ words: found }) => {
    const twins = found.filter(isTwin);
    if (twins.length) holder.append(h("span", {}, ` · ${t.seeAlso} `, twins.map(link)));
  };
  ask("api/complete", { prefix: form }).then(show, () => null);
  return holder;
}
