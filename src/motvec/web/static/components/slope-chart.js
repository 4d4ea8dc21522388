// Two ranked lists side by side, with a line from each shared word to its place in the other.

import { h, svg } from "../dom.js";
import { decimals, t, whole } from "../i18n.js";
import { word } from "./words.js";

/** A side has a `title` and `rows` of {word, score, url, match, remark}; `match` is an index. */
export function slopeChart(first, second) {
  const curves = first.rows.map(({ match }, n) => match !== null && curve(n, match));
  const count = Math.max(first.rows.length, second.rows.length, 1);
  const frame = { viewBox: `0 0 1 ${count}`, preserveAspectRatio: "none", "aria-hidden": "true" };
  const element = h(
    "div.slope-chart",
    { "--rows": count },
    h("h3.first", {}, first.title),
    h("h3.second", {}, second.title),
    h("ol.first", {}, first.rows.map((row, n) => item(row, n, n))),
    svg("svg", frame, curves),
    h("ol.second", {}, second.rows.map((row, n) => item(row, n, row.match))),
  );
  const light = ({ target }) => {
    const pair = target.closest("[data-pair]")?.dataset.pair;
    for (const part of element.querySelectorAll("[data-pair]")) {
      part.classList.toggle("highlighted", part.dataset.pair === pair);
    }
  };
  element.addEventListener("pointerover", light);
  element.addEventListener("pointerleave", light);
  element.addEventListener("focusin", light);
  return element;
}

function curve(from, to) {
  const [start, end] = [from + 0.5, to + 0.5];
  return svg("path", { d: `M0 ${start}C.5 ${start} .5 ${end} 1 ${end}`, "data-pair": from });
}

function item(row, n, pair) {
  const isShared = row.match !== null;
  return h(
    isShared ? "li.shared" : "li.own",
    { "data-pair": isShared && pair },
    h("span.place", {}, whole(n + 1)),
    h("a", { href: row.url, title: row.word }, word(row.word)),
    h("span.sr-only", {}, isShared ? t.shared : t.own),
    h("span.remark", {}, row.remark),
    h("span.score", {}, decimals(row.score)),
  );
}

export function slopeChartKey(shared, own) {
  return h("span.key", {}, h("span.shared", {}, shared), h("span.own", {}, own));
}
