// The words whose use differs most between two models.

import { href } from "../router.js";
import { h, table } from "../dom.js";
import { decimals, t } from "../i18n.js";
import { csvButtons } from "../components/csv.js";
import { fileName } from "../components/download.js";
import * as fields from "../components/form.js";
import { needsTwoModels, otherModel, otherNames, wholeNumber } from "../components/inputs.js";
import { heading, section, wordLink, wordList } from "../components/words.js";
import { models, settings } from "../config.js";

export const isOffered = models.length > 1;

export function values({ query, model }) {
  return { other: query.other ?? otherNames(model)[0], top: query.top ?? settings.shifts.default };
}

export function form({ model }) {
  if (!isOffered) return null;
  return fields.form(
    t.views.compare,
    fields.choiceField("other", t.against, otherNames(model)),
    fields.numberField("top", t.words),
  );
}

export async function render({ other, top }, { model, request }) {
  if (!isOffered) return needsTwoModels();
  const names = [model.name, otherModel(other, model).name];
  const { results } = await request("api/shift", { other, top: wholeNumber(top, t.words, settings.shifts) });
  const side = (words, n) => [h("small", {}, names[n]), wordList(words)];
  const rows = results.map(({ word, score, first, second }) => [
    wordLink(word, href("compare", { word, other })),
    decimals(score, 1),
    ...[first, second].map(side),
  ]);
  const records = results.map((each) => ({ ...each, first: each.first.join(" "), second: each.second.join(" ") }));
  return [
    heading(t.shiftTitle, t.shiftText),
    section(
      names.join(" · "),
      csvButtons(fileName(...names, "shift"), ["word", "score", "first", "second"], records),
      table("shifts", [t.word, t.score, ...names.map(t.neighboursIn)], rows),
    ),
  ];
}
