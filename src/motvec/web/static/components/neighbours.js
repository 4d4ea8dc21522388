// A ranked list of words, with their cosines and frequencies.

import { h, table } from "../dom.js";
import { decimals, t, whole } from "../i18n.js";
import { csvButtons } from "./csv.js";
import { section, wordLink } from "./words.js";

export function bar(share) {
  return h("span.bar", { "--share": Math.max(0, share), "aria-hidden": "true" });
}

export function neighbours(title, name, results, model, url) {
  const frequency = model.has_counts ? "count" : "rank";
  const rows = results.map((result, n) => [
    whole(n + 1),
    wordLink(result.word, url?.(result.word)),
    h("span.measure", {}, bar(result.score), decimals(result.score)),
    whole(result[frequency]),
  ]);
  const columns = ["word", "score", "rank", ...(model.has_counts ? ["count", "per_million"] : [])];
  return section(
    title,
    csvButtons(name, columns, results),
    table("neighbours", [h("span.sr-only", {}, t.place), t.word, t.cosine, t[frequency]], rows),
  );
}
