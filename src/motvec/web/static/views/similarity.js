// The cosine of two words, what it means, and the neighbours that they share.

import { href } from "../router.js";
import { h, svg } from "../dom.js";
import { decimals, t, whole } from "../i18n.js";
import { csvButtons } from "../components/csv.js";
import { fileName } from "../components/download.js";
import * as fields from "../components/form.js";
import { slopeChart, slopeChartKey } from "../components/slope-chart.js";
import { emptyState, lookUp } from "../components/notices.js";
import { heading, section, word } from "../components/words.js";

const SEARCHED = 1000; // neighbours of each word, among which the other is looked for
const SHOWN = 15;
// The least cosine and the last place of each verdict. Both count, as each model has its own scale.
const LEVELS = [
  ["veryClose", 0.6, 20],
  ["close", 0.4, 200],
  ["related", 0.25, SEARCHED],
  ["distant", 0.15, Infinity],
  ["unrelated", -Infinity, Infinity],
];

export function values({ query }) {
  return { a: fields.textParam(query.a), b: fields.textParam(query.b) };
}

export function form({ model }) {
  return fields.form(
    t.measure,
    fields.wordField("a", t.firstWord, "chat", model),
    fields.wordField("b", t.secondWord, "chien", model),
  );
}

export async function render({ a, b }, { model, request }) {
  if (!(a && b)) return emptyState("similarity", ["a", "b"], model.samples.pairs);
  const { forms, isKnown, notices } = await lookUp(request, { a, b }, model);
  if (!isKnown) return notices;
  const [{ score }, ...lists] = await Promise.all([
    request("api/similarity", { a, b }),
    ...forms.map(async (word) => (await request("api/similar", { word, top: SEARCHED })).results),
  ]);
  const record = { a: forms[0], b: forms[1], score, model: model.name };
  const [first, second] = lists.map((list) => list.slice(0, SHOWN));
  const sides = [side(forms[0], first, second), side(forms[1], second, first)];
  const shared = sides[0].rows.filter(({ match }) => match !== null).length;
  const standings = lists.map((list, n) => standing(forms[1 - n], forms[n], list, score));
  const isSame = forms[0] === forms[1];
  return [
    notices,
    heading([word(forms[0]), h("span.joint", {}, ` ${t.and} `), word(forms[1])]),
    h(
      "div.columns.narrow-first",
      {},
      section(
        t.cosine,
        csvButtons(fileName(...forms), Object.keys(record), [record]),
        h("p.cosine", {}, decimals(score)),
        h("p.verdict", {}, isSame ? t.verdicts.same : verdict(score, standings)),
        dial(score),
        !isSame && standings.map(({ element }) => element),
      ),
      section(t.theirNeighbours, slopeChartKey(t.inCommon(shared), t.ownToWord), slopeChart(...sides)),
    ),
  ];
}

function side(title, ours, theirs) {
  const row = (near) => {
    const match = theirs.findIndex((other) => other.word === near.word);
    return { ...near, url: href("similar", { word: near.word }), match: match < 0 ? null : match };
  };
  return { title: word(title), rows: ours.map(row) };
}

/**
 * Where a word stands among another's neighbours. A phrase is in no list, and its own words are
 * left out of its list, so these get the place that their score would give them.
 */
function standing(other, of, list, score) {
  const listed = list.findIndex((near) => near.word === other) + 1;
  const place = listed || list.filter((near) => near.score > score).length + 1;
  const isFar = place > SEARCHED;
  const say = listed ? t.isNeighbour : isFar ? t.isNoNeighbour : t.wouldBeNeighbour;
  const sentence = say(word(other), whole(Math.min(place, SEARCHED)), word(of));
  return { place, element: h("p.standing", {}, sentence) };
}

function verdict(score, standings) {
  const place = Math.min(...standings.map((each) => each.place));
  const [level] = LEVELS.find(([, cosine, last]) => score >= cosine && place <= last);
  return t.verdicts[level];
}

/** A gauge from 0 to 1, which a negative cosine leaves empty. */
function dial(cosine) {
  const at = (radius, value) => [-radius * Math.cos(value * Math.PI), -radius * Math.sin(value * Math.PI)];
  const tick = (value) => {
    const [x, y] = at(114, value);
    return svg("text", { x, y: y + 3 }, decimals(value, value % 1 ? 1 : 0));
  };
  const [cx, cy] = at(100, Math.max(0, cosine));
  return svg(
    "svg",
    { class: "dial", viewBox: "-126 -124 252 132", "aria-hidden": "true" },
    svg("path", { class: "face", d: "M-100 0A100 100 0 0 1 100 0Z" }),
    svg("path", { class: "wedge", d: `M0 0H-100A100 100 0 0 1 ${cx} ${cy}Z` }),
    svg("path", { class: "needle", d: `M0 0L${cx} ${cy}` }),
    svg("circle", { cx, cy, r: 3.5 }),
    [0, 0.2, 0.4, 0.6, 0.8, 1].map(tick),
  );
}
