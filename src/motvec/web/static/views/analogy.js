// A is to B as C is to what?

import { h, table } from "../dom.js";
import { t } from "../i18n.js";
import { fileName } from "../components/download.js";
import * as fields from "../components/form.js";
import { wholeNumber } from "../components/inputs.js";
import { neighbours } from "../components/neighbours.js";
import { emptyState, lookUp } from "../components/notices.js";
import { frequency, heading, section, word, wordLink } from "../components/words.js";
import { settings } from "../config.js";

export function values({ query }) {
  const [a, b, c] = [query.a, query.b, query.c].map(fields.textParam);
  return { a, b, c, top: query.top ?? settings.top.default };
}

export function form({ model }) {
  return fields.form(
    t.solve,
    fields.wordField("a", "A", "homme", model),
    fields.wordField("b", t.isTo("B"), "roi", model),
    fields.wordField("c", t.as("C"), "femme", model),
    fields.numberField("top", t.answers),
  );
}

export async function render({ a, b, c, top }, { model, request }) {
  wholeNumber(top, t.answers, settings.top);
  if (!(a && b && c)) return emptyState("analogy", ["a", "b", "c"], model.samples.analogies);
  const { entries, forms, isKnown, notices } = await lookUp(request, { a, b, c }, model);
  if (!isKnown) return notices;
  const { results } = await request("api/analogy", { a, b, c, top, frequency: true });
  const [wordA, wordB, wordC] = forms.map(word);
  const best = h("mark", {}, word(results[0]?.word ?? "?"));
  const joint = (text) => h("span.joint", {}, ` ${text} `);
  const sentence = [wordA, joint(t.isTo("")), wordB, joint(t.as("")), wordC, joint(t.isTo("")), best];
  const terms = entries.map((entry, n) => ["ABC"[n], wordLink(forms[n]), frequency(entry, model)]);
  return [
    notices,
    heading(sentence, t.nearestTo([word(forms[1]), " − ", word(forms[0]), " + ", word(forms[2])])),
    h(
      "div.columns",
      {},
      neighbours(t.answers, fileName(...forms), results, model),
      section(
        t.terms,
        null,
        table("terms", [h("span.sr-only", {}, t.place), t.word, t.frequency], terms),
        h("p.aside", {}, t.analogyCaveat),
      ),
    ),
  ];
}
