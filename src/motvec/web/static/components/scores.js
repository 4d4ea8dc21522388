// A model's scores, as `motvec evaluate` gives them.

import { h, table } from "../dom.js";
import { decimals, percent, t, whole } from "../i18n.js";
import { csvButtons } from "./csv.js";
import { fileName } from "./download.js";
import { bar } from "./neighbours.js";
import { section } from "./words.js";

const measured = (share) => h("span.measure", {}, bar(share), percent(share));

export function scores({ name, analogy, pairs, sts = [], retrieval = [], classify }) {
  return [
    analogies(name, analogy),
    pairs.length > 0 && section(t.pairs, null, wordPairs(pairs)),
    sts.length > 0 && section(t.sts, null, measures(sts, "Spearman", "spearman")),
    retrieval.length > 0 && section(t.retrieval, null, measures(retrieval, "nDCG@10", "ndcg_at_10")),
    classify.length > 0 && section(t.classification, null, tasks(classify)),
  ].filter(Boolean);
}

function analogies(model, analogy) {
  const isProbes = analogy.name === "built-in probes";
  const row = (name, { accuracy, answered, questions }) => [
    name,
    answered ? measured(accuracy) : "–",
    `${whole(answered)} / ${whole(questions)}`,
  ];
  const rows = analogy.sections.map((each) => row((isProbes && t.probes[each.name]) || each.name, each));
  const columns = ["name", "questions", "answered", "correct", "accuracy"];
  return section(
    t.analogies(isProbes ? t.builtIn : analogy.name),
    csvButtons(fileName(model, "analogies"), columns, [analogy, ...analogy.sections]),
    table("score-table.totalled", [t.relation, t.right, t.answered], [row(t.inAll, analogy), ...rows]),
  );
}

function wordPairs(pairs) {
  const row = ({ name, spearman, answered, pairs: all }) => [
    name,
    spearman === null ? "–" : h("span.measure", {}, bar(spearman), decimals(spearman)),
    `${whole(answered)} / ${whole(all)}`,
  ];
  return table("score-table", [t.data, "Spearman", t.answered], pairs.map(row));
}

function measures(results, label, key) {
  const cell = (value) => (value === null ? "–" : h("span.measure", {}, bar(value), decimals(value)));
  return table("score-table", [t.data, label], results.map((result) => [result.name, cell(result[key])]));
}

function tasks(classify) {
  const row = ({ name, accuracy, tfidf }) => [name, measured(accuracy), percent(tfidf.accuracy)];
  return table("score-table", [t.data, t.right, "TF-IDF"], classify.map(row));
}
