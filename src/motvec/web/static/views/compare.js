// A word's neighbours in two models.

import { bounded, changed } from "../router.js";
import { h } from "../dom.js";
import { decimals, t, whole } from "../i18n.js";
import { csvButtons, fileName } from "../components/csv.js";
import * as fields from "../components/form.js";
import { linked, linkedKey } from "../components/slope-chart.js";
import { invitation, lookUp } from "../components/notices.js";
import * as words from "../components/words.js";
import { models, settings } from "../config.js";

const COLUMNS = ["model", "place", "word", "score", "other_place", "other_score"];

const besides = (model) => models.filter((other) => other !== model).map(({ name }) => name);

export function values({ query, model }) {
  const others = besides(model);
  return {
    word: fields.asked(query.word),
    other: others.includes(query.other) ? query.other : others[0],
    top: bounded(query.top, { ...settings.top, usual: 15 }),
  };
}

export function form({ model }) {
  if (models.length < 2) return null;
  return fields.form(
    t.views.compare,
    fields.wordField("word", t.word, model.samples.words[0][0], model),
    fields.choiceField("other", t.against, besides(model)),
    fields.numberField("top", t.neighbours, settings.top),
  );
}

export async function answer({ word, other, top }, { model, ask }) {
  if (!other) {
    const command = h("pre", {}, "motvec serve general/ adapted/");
    return h("div.invitation", {}, h("h1", {}, t.oneModel), h("p", {}, t.serveTwo), command);
  }
  const pair = [model, models.find(({ name }) => name === other)];
  if (!word) return invitation("compare", ["word"], samples(pair));
  const found = await Promise.all(pair.map((each) => lookUp(ask, { word }, each)));
  const [first, second] = found;
  const isReadAlike = first.entries[0].form && first.entries[0].form === second.entries[0].form;
  const notices = isReadAlike ? first.notices : [first.notices, second.notices];
  if (!first.isKnown || !second.isKnown) return notices;
  const { shared, models: sides } = await ask("page/compare", { word, other, top });
  const records = sides.flatMap(({ name, results }) =>
    results.map((result, n) => ({ model: name, place: n + 1, ...result })),
  );
  const shown = Math.max(...sides.map(({ results }) => results.length));
  const own = h("span", {}, t.ownToModel, h("span.wide", {}, t.withScoreThere));
  const key = linkedKey(t.sharedOf(whole(shared), whole(shown), shared), own);
  return [
    notices,
    words.heading(words.word(first.forms[0]), key),
    words.section(
      t.nearest,
      csvButtons(fileName(word, model.name, other), COLUMNS, records),
      linked(...sides.map((each, n) => side(each, found[n].entries[0], pair[n]))),
    ),
  ];
}

/** The words that adapting moved most are those most worth comparing. */
function samples(pair) {
  const moved = pair.flatMap(({ training }) => training?.adaptation?.moved ?? []);
  return moved.length ? moved.slice(0, 10).map(({ word }) => [word]) : pair[0].samples.words;
}

function side({ name, results }, entry, model) {
  const row = ({ word, score, other_place, other_score }) => ({
    word,
    score,
    address: changed({ word }),
    twin: other_place === null ? null : other_place - 1,
    remark: other_place === null && remark(other_score),
  });
  const title = [h("bdi", {}, name), h("small", {}, words.frequency(entry, model))];
  return { title, rows: results.map(row) };
}

function remark(score) {
  return score === null ? h("em", {}, t.absentThere) : t.scoreThere(decimals(score, 2));
}
