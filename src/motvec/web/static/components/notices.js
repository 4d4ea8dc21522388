// Empty states, errors, and notices above the results.

import { current, hrefWith } from "../router.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { models, settings } from "../config.js";
import { checkLength, InputError } from "./inputs.js";
import { chips, word } from "./words.js";

/** For a view without a query. Each sample has a word for each of `fields`. */
export function emptyState(view, fields, samples) {
  const choice = (words) => [
    words.length === 3 ? `${words[1]} − ${words[0]} + ${words[2]}` : words.join(" · "),
    hrefWith(Object.fromEntries(fields.map((field, n) => [field, words[n]]))),
  ];
  return h(
    "div.empty-state",
    {},
    h("h1", {}, t.emptyStates[view].title),
    h("p", {}, t.emptyStates[view].text),
    samples.length > 0 && [h("h2", {}, t.tryThese), chips(samples.map(choice))],
  );
}

/** A bookmarked or shared URL may name a model that is no longer served. */
export function modelFallbackNotice({ query, model }) {
  if (!query.model || query.model === model.name) return null;
  const [asked, shown] = [query.model, model.name].map((name) => h("bdi", {}, name));
  return h("div.notice", {}, h("p", {}, t.notServed(asked, shown)));
}

export function failure(error) {
  const title = error instanceof InputError ? t.impossible : t.failed;
  return h("div.notice.failure", { role: "alert" }, h("h1", {}, title), h("p", {}, error.message));
}

/**
 * Looks up the words of a form, given by field. A view goes on only if `isKnown`, so that none of
 * its requests fails.
 */
export async function lookUp(request, fields, model) {
  for (const text of Object.values(fields)) checkLength(text, settings.letters);
  const entries = await Promise.all(
    Object.values(fields).map((text) => request("api/word", { word: text, model: model.name })),
  );
  return {
    entries,
    forms: entries.map((entry) => entry.form ?? entry.word),
    isKnown: entries.every((entry) => entry.has_vector),
    notices: Object.keys(fields).map((field, n) => notice(field, entries[n], model)),
  };
}

function notice(field, entry, model) {
  if (entry.form === entry.word) return null;
  if (entry.form !== null) {
    const isCorrected = current().query.exact !== "true" && entry.form !== entry.word.toLowerCase();
    const asTyped = isCorrected && [" ", h("a", { href: hrefWith({ exact: true }) }, t.asTyped)];
    return h("p.aside", {}, t.readAs(word(entry.word), word(entry.form)), asTyped);
  }
  const absent = t.absent(word(entry.word), models.length > 1 && h("bdi", {}, model.name));
  const choices = entry.suggestions.map((text) => [text, hrefWith({ [field]: text })]);
  const hint = choices.length > 0 && h("div.hint", {}, t.didYouMean, chips(choices));
  const origin = /\S\s+\S/.test(entry.word) ? t.fromWords : t.fromNgrams;
  if (entry.has_vector) return h("div.notice.unseen-word", {}, h("p", {}, absent, " ", origin), hint);
  return h("div.notice.unknown", {}, h("h1", {}, absent), hint || h("p", {}, t.noSuggestion));
}
