// The passages of an index that best answer a query.

import { h } from "../dom.js";
import { decimals, t, whole } from "../i18n.js";
import { csvButtons } from "../components/csv.js";
import { fileName } from "../components/download.js";
import * as fields from "../components/form.js";
import { checkLength, InputError, unavailable, wholeNumber } from "../components/inputs.js";
import { emptyState } from "../components/notices.js";
import { folded, section, sourceLink } from "../components/words.js";
import { indexes, settings } from "../config.js";

const NOT_MARKED = new Set(settings.functionWords.map(folded));
const WORD = /([\p{L}\p{M}\p{N}]+)/u;
const names = indexes.map(({ name }) => name);

export const isOffered = indexes.length > 0;

export function values({ query }) {
  return { query: fields.textParam(query.query), index: query.index ?? names[0], top: query.top ?? settings.top.default };
}

export function form() {
  if (!isOffered) return null;
  return fields.form(
    t.search,
    fields.textField("query", t.query),
    names.length > 1 && fields.choiceField("index", t.index, names),
    fields.numberField("top", t.results),
  );
}

export async function render({ query, index, top }, { request }) {
  if (!isOffered) return unavailable(t.noIndex, t.serveIndex, "motvec index fr documents/ -o index\nmotvec serve index");
  if (!names.includes(index)) throw new InputError(t.noSuchIndex(index, names.join(", ")));
  wholeNumber(top, t.results, settings.top);
  checkLength(query, settings.queryLetters);
  const { documents } = indexes[names.indexOf(index)];
  const size = t.documentsOf(whole(documents), documents, index);
  if (!query) return [emptyState("search", [], []), h("p.muted.index-size", {}, size)];
  const { results } = await request("api/search", { query, index, top, model: null });
  if (!results.length) return h("div.notice", {}, h("h1", {}, t.noResult), h("p", {}, t.noResultAdvice));
  const asked = new Set(query.split(WORD).filter(isKeyword).map(stem));
  const marked = (part) => (asked.has(stem(part)) ? h("mark", {}, part) : part);
  const hit = ({ id, score, text }) =>
    h(
      "li",
      {},
      h("p.hit-head", {}, sourceLink(id, /^https?:\/\//i.test(id) && id), h("span.muted", { title: t.score }, decimals(score))),
      h("blockquote", { lang: "fr" }, text.split(WORD).map(marked)),
    );
  return [
    h("h1.sr-only", {}, t.resultsFor(query)),
    section(size, csvButtons(fileName(query, index), ["id", "score", "text"], results), h("ol.hits", {}, results.map(hit))),
  ];
}

function isKeyword(part) {
  return part.length > 1 && WORD.test(part) && !NOT_MARKED.has(folded(part));
}

function stem(word) {
  return folded(word).replace(/(?<=.{3})[sx]$/, "");
}
