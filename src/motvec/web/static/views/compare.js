// A word's neighbours in two models.

import { href, hrefWith } from "../router.js";
import { h } from "../dom.js";
import { decimals, t, whole } from "../i18n.js";
import { csvButtons } from "../components/csv.js";
import { fileName } from "../components/download.js";
import * as fields from "../components/form.js";
import { needsTwoModels, otherModel, otherNames, wholeNumber } from "../components/inputs.js";
import { slopeChart, slopeChartKey } from "../components/slope-chart.js";
import { emptyState, lookUp } from "../components/notices.js";
import * as words from "../components/words.js";
import { models, settings } from "../config.js";

const COLUMNS = ["model", "place", "word", "score", "other_place", "other_score"];
const TOP = 15;

export function values({ query, model }) {
  return { word: fields.textParam(query.word), other: query.other ?? otherNames(model)[0], top: query.top ?? TOP };
}

export function form({ model }) {
  if (models.length < 2) return null;
  return fields.form(
    t.views.compare,
    fields.wordField("word", t.word, model.samples.words[0][0], model),
    fields.choiceField("other", t.against, otherNames(model)),
    fields.numberField("top", t.neighbours),
  );
}

export async function render({ word, other, top }, { model, request }) {
  if (models.length < 2) return needsTwoModels();
  const pair = [model, otherModel(other, model)];
  wholeNumber(top, t.neighbours, settings.top);
  if (!word) return emptyState("compare", ["word"], samples(pair));
  const found = await Promise.all(pair.map((each) => lookUp(request, { word }, each)));
  const [first, second] = found;
  const isSameForm = first.entries[0].form && first.entries[0].form === second.entries[0].form;
  const notices = isSameForm ? first.notices : [first.notices, second.notices, onlyIn(found, pair)];
  if (!first.isKnown || !second.isKnown) return notices;
  const { shared, models: sides } = await request("page/compare", { word, other, top });
  const records = sides.flatMap(({ name, results }) =>
    results.map((result, n) => ({ model: name, place: n + 1, ...result })),
  );
  const shown = Math.max(...sides.map(({ results }) => results.length));
  const key = slopeChartKey(t.sharedOf(whole(shared), whole(shown), shared), t.ownToModel);
  return [
    notices,
    words.heading(words.word(first.forms[0]), key),
    words.section(
      t.nearest,
      csvButtons(fileName(word, model.name, other), COLUMNS, records),
      slopeChart(...sides.map((each, n) => side(each, found[n].entries[0], pair[n], pair[1 - n]))),
    ),
  ];
}

function onlyIn(found, pair) {
  const forms = found.map(({ entries }) => entries[0].form);
  if (forms.filter(Boolean).length !== 1) return null;
  const [word, { name }] = [forms.find(Boolean), pair[forms.findIndex(Boolean)]];
  const link = h("a", { href: href("similar", { word, model: name }) }, t.seeThere);
  return h("div.notice.only-in", {}, h("p", {}, t.onlyIn(words.word(word), h("bdi", {}, name)), " ", link));
}

/** The words that adaptation moved most are those most worth comparing. */
function samples(pair) {
  const moved = pair.flatMap(({ training }) => training?.adaptation?.moved ?? []);
  return moved.length ? moved.slice(0, 10).map(({ word }) => [word]) : pair[0].samples.words;
}

function side({ name, results }, entry, model, other) {
  const row = ({ word, score, other_place, other_score }) => ({
    word,
    score,
    url: hrefWith({ word }),
    match: other_place === null ? null : other_place - 1,
    remark: other_place === null && remark(other_score, other),
  });
  const title = [h("bdi", {}, name), h("small", {}, words.frequency(entry, model))];
  return { title, rows: results.map(row) };
}

function remark(score, other) {
  return score === null ? h("em", {}, t.absentFrom(other.name)) : t.scoreThere(decimals(score, 2));
}
