// The cosine of two words, drawn as the angle that it is, and the neighbours that they share.

import { href } from "../router.js";
import { h, svg } from "../dom.js";
import { decimals, t, whole } from "../i18n.js";
import { csvButtons, fileName } from "../components/csv.js";
import * as fields from "../components/form.js";
import { linked, linkedKey } from "../components/slope-chart.js";
import { invitation, lookUp } from "../components/notices.js";
import { heading, section, word } from "../components/words.js";

const SEARCHED = 1000; // neighbours of each word, among which the other is looked for
const SHOWN = 15;

export function values({ query }) {
  return { a: fields.asked(query.a), b: fields.asked(query.b) };
}

export function form({ model }) {
  return fields.form(
    t.measure,
    fields.wordField("a", t.firstWord, "chat", model),
    fields.wordField("b", t.secondWord, "chien", model),
  );
}

export async function answer({ a, b }, { model, ask }) {
  if (!(a && b)) return invitation("similarity", ["a", "b"], model.samples.pairs);
  const { forms, isKnown, notices } = await lookUp(ask, { a, b }, model);
  if (!isKnown) return notices;
  const [{ score }, ...lists] = await Promise.all([
    ask("api/similarity", { a, b }),
    ...forms.map(async (word) => (await ask("api/similar", { word, top: SEARCHED })).results),
  ]);
  const record = { a: forms[0], b: forms[1], score, model: model.name };
  const [first, second] = lists.map((list) => list.slice(0, SHOWN));
  const sides = [side(forms[0], first, second), side(forms[1], second, first)];
  const shared = sides[0].rows.filter(({ twin }) => twin !== null).length;
  return [
    notices,
    heading([word(forms[0]), h("span.joint", {}, ` ${t.and} `), word(forms[1])]),
    h(
      "div.columns.lopsided",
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
      section(t.theirNeighbours, linkedKey(t.inCommon(shared), t.ownToWord), linked(...sides)),
    ),
  ];
}

function side(title, ours, theirs) {
  const row = (near) => {
    const twin = theirs.findIndex((other) => other.word === near.word);
    return { ...near, address: href("similar", { word: near.word }), twin: twin < 0 ? null : twin };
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
