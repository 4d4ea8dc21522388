// Words of a model, as the page shows them.

import { href } from "../router.js";
import { h } from "../dom.js";
import { roughly, t, whole } from "../i18n.js";

/** A phrase may wrap after its underscores. */
export function word(text) {
  return h("bdi.word", { lang: "fr" }, text.split(/(?<=_)/).map((part, n) => [n > 0 && h("wbr"), part]));
}

/** Without case, accents or ligatures, and with spaces in a phrase. */
export function folded(text) {
  const bare = text.normalize("NFD").replace(/\p{Mn}/gu, "").toLowerCase();
  return bare.replace(/[œæ’_]/g, (letter) => ({ œ: "oe", æ: "ae", "’": "'", _: " " })[letter]);
}

export function wordLink(text, url = href("similar", { word: text })) {
  return h("a", { href: url }, word(text));
}

export function wordList(texts) {
  return texts.map((text, n) => [n > 0 && ", ", word(text)]);
}

/** A link to another site if there is a `url`, which must be http or https. */
export function sourceLink(name, url) {
  if (!url) return h("bdi", {}, name);
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, url.replace(/^\w+:\/\//, ""));
}

/** `choices` are pairs of a text and its URL. */
export function chips(choices) {
  return h("ul.chips", {}, choices.map(([text, url]) => h("li", {}, wordLink(text, url))));
}

/** Such as: 1,204 occurrences · 24 per million · frequency rank 3,310 of 98,000. */
export function frequency({ form, rank, count, per_million }, model) {
  if (form === null) return t.outside;
  const counted = count === null ? [] : [t.occurrences(whole(count), count)];
  if (count !== null) counted.push(t.perMillion(roughly(per_million)));
  const parts = [...counted, t.rankOf(whole(rank), whole(model.words))];
  return parts.map((part) => part.replaceAll(" ", "\u00a0")).join(" · ");
}

export function heading(title, ...details) {
  return h("div.heading", {}, h("h1", {}, title), h("p.muted", {}, details));
}

export function section(title, actions, ...content) {
  return h("section", {}, h("div.section-head", {}, h("h2", {}, title), actions), content);
}
