// The cosine of two words, drawn as the angle that it is, and the neighbours that they share.

import { href } from "../router.js";
import { h, svg } from "../dom.js";
import { decimals, t, whole } from "../i18n.js";
import { csvButtons, fileName } from "../components/csv.js";
import * as fields from "../components/form.js";
import { slopeChart, slopeChartKey } from "../components/slope-chart.js";
import { emptyState, lookUp } from "../components/notices.js";
import { heading, section, word } from "../components/words.js";

const SEARCHED = 1000; // neighbours of each word, among which the other is looked for
const SHOWN = 15;

export function values({ query }) {
  return { a: fields.wordParam(query.a), b: fields.wordParam(query.b) };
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
        angle(score),
        forms[0] !== forms[1] && [
          standing(forms[1], forms[0], lists[0]),
          standing(forms[0], forms[1], lists[1]),
        ],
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

/** A cosine means little alone: each model has a scale of its own, but ranks compare. */
function standing(other, of, list) {
  const place = list.findIndex((near) => near.word === other) + 1;
  const sentence = place
    ? t.isNeighbour(word(other), whole(place), word(of))
    : t.isNoNeighbour(word(other), whole(list.length), word(of));
  return h("p.standing", {}, sentence);
}

function angle(cosine) {
  const radians = Math.acos(cosine);
  const at = (radius, turn = radians) => [radius * Math.cos(turn), -radius * Math.sin(turn)];
  const tick = (value) => {
    const [x, y] = at(114, Math.acos(value));
    return svg("text", { x, y: y + 3 }, decimals(value, value % 1 ? 1 : 0));
  };
  const degrees = `${whole((radians * 180) / Math.PI)}°`;
  return svg(
    "svg",
    { class: "angle", viewBox: "-126 -124 252 146", role: "img", "aria-label": t.angle(degrees) },
    svg("path", { class: "dial", d: "M-100 0A100 100 0 0 1 100 0Z" }),
    svg("path", { class: "wedge", d: `M0 0H100A100 100 0 0 0 ${at(100)}Z` }),
    svg("path", { class: "arms", d: `M100 0H0L${at(100)}` }),
    [at(100, 0), at(100)].map(([cx, cy]) => svg("circle", { cx, cy, r: 3.5 })),
    [-1, -0.5, 0, 0.5, 1].map(tick),
    svg("text", { y: 18 }, t.angle(degrees)),
  );
}
