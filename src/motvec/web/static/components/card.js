// The model card.

import { h } from "../dom.js";
import { t, whole } from "../i18n.js";

export function card({ about, dtype, shrunk_from: first, ngrams, text, training, repairs }) {
  const adaptation = training?.adaptation;
  const facts = [
    ...["description", "source", "credit", "licence"].map((key) => [t.facts[key], about[key]]),
    [t.facts.sources, training?.sources.join(", ")],
    [t.facts.base, adaptation?.model],
    [t.facts.newWords, adaptation && whole(adaptation.new_words)],
    [t.facts.tokens, tokens(text)],
    [t.facts.ngrams, ngrams ? t.ngrams(ngrams.shortest, ngrams.longest, whole(ngrams.rows)) : t.none],
    [t.facts.type, dtype],
    [t.facts.shrunk, first && `${whole(first.words)} × ${first.dim} (${first.dtype})`],
    [t.facts.trained, training && whole(training.trained_words)],
    [t.facts.dropped, counted(training?.dropped_words ?? {})],
    [t.facts.repairs, counted(repairs)],
    [t.facts.settings, training && flags(training.settings)],
  ];
  const row = ([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return h("dl.card", {}, facts.filter(([, value]) => value).map(row));
}

function tokens(text) {
  if (!text) return t.tokens.unknown;
  return text.rules === "french" ? t.tokens.french(text.version, text.lowercase) : t.tokens.spaces;
}

function counted(counts) {
  return Object.entries(counts).map(([reason, count]) => `${t.reason(reason)} (${whole(count)})`).join(", ");
}

/** Under the names of `motvec train`'s flags. What is off is left out. */
function flags({ ngrams, terms, ...rest }) {
  const all = { ...rest, ngrams: ngrams?.join("-"), terms: terms?.length || null };
  const flag = ([name, value]) =>
    h("li", {}, name.replaceAll("_", "-"), value !== true && [" ", h("b", {}, String(value))]);
  const isOn = ([, value]) => value !== false && value != null;
  return h("ul.flags", {}, Object.entries(all).filter(isOn).map(flag));
}
