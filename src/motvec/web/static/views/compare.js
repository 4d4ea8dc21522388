// A word's neighbours in two models.

import { clamp, hrefWith } from "../router.js";
import { h } from "../dom.js";
import { decimals, t, whole } from "../i18n.js";
import { csvButtons, fileName } from "../components/csv.js";
import * as fields from "../components/form.js";
import { slopeChart, slopeChartKey } from "../components/slope-chart.js";
import { emptyState, lookUp } from "../components/notices.js";
import * as words from "../components/words.js";
import { models, settings } from "../config.js";

const COLUMNS = ["model", "place", "word", "score", "other_place", "other_score"];

const otherNames = (model) => models.filter((other) => other !== model).map(({ name }) => name);

export function values({ query, model }) {
  const others = otherNames(model);
  return {
    word: fields.wordParam(query.word),
    other: others.includes(query.other) ? query.other : others[0],
    top: clamp(query.top, { ...settings.top, default: 15 }),
  };
}

export function form({ model }) {
  if (models.length < 2) return null;
  return fields.form(
    t.views.compare,
    fields.wordField("word", t.word, model.samples.words[0][0], model),
    fields.choiceField("other", t.against, otherNames(model)),
    fields.numberField("top", t.neighbours, settings.top),
  );
}

export async function render({ word, other, top }, { model, request }) {
  if (!other) {
    const command = h("pre", {}, "motvec serve general/ adapted/");
    return h("div.empty-state", {}, h("h1", {}, t.oneModel), h("p", {}, t.serveTwo), command);
  }
  const pair = [model, models.find(({ name }) => name === other)];
  if (!word) return emptyState("compare", ["word"], samples(pair));
  const found = await Promise.all(pair.map((each) => lookUp(request, { word }, each)));
  const [first, second] = found;
  const isSameForm = first.entries[0].form && first.entries[0].form === second.entries[0].form;
  const notices = isSameForm ? first.notices : [first.notices, second.notices];
  if (!first.isKnown || !second.isKnown) return notices;
  const { shared, models: sides } = await request("page/compare", { word, other, top });
  const records = sides.flatMap(({ name, results }) =>
    results.map((result, n) => ({ model: name, place: n + 1, ...result })),
  );
  const shown = Math.max(...sides.map(({ results }) => results.length));
  const own = h("span", {}, t.ownToModel, h("span.wide", {}, t.withScoreThere));
  const key = slopeChartKey(t.sharedOf(whole(shared), whole(shown), shared), own);
  return [
    notices,
    words.heading(words.word(first.forms[0]), key),
    words.section(
      t.nearest,
      csvButtons(fileName(word, model.name, other), COLUMNS, records),
      slopeChart(...sides.map((each, n) => side(each, found[n].entries[0], pair[n]))),
    ),
  ];
}

/** The words that adaptation moved most are those most worth comparing. */
function samples(pair) {
  const moved = pair.flatMap(({ training }) => training?.adaptation?.moved ?? []);
  return moved.length ? moved.slice(0, 10).map(({ word }) => [word]) : pair[0].samples.words;
}

function side({ name, results }, entry, model) {
  const row = ({ word, score, other_place, other_score }) => ({
    word,
    score,
    url: hrefWith({ word }),
    match: other_place === null ? null : other_place - 1,
    remark: other_place === null && remark(other_score),
  });
  const title = [h("bdi", {}, name), h("small", {}, words.frequency(entry, model))];
  return { title, rows: results.map(row) };
}

function remark(score) {
  return score === null ? h("em", {}, t.absentThere) : t.scoreThere(decimals(score, 2));
}
