// The map of a word's neighbours.

import { clamp, current } from "../router.js";
import { withQuery } from "../api.js";
import { h, icon } from "../dom.js";
import { t, whole } from "../i18n.js";
import { legend } from "../map/legend.js";
import { viewport } from "../map/viewport.js";
import { csvButtons, DOWNLOAD, fileName } from "../components/csv.js";
import * as fields from "../components/form.js";
import { emptyState, lookUp } from "../components/notices.js";
import * as words from "../components/words.js";
import { settings } from "../config.js";

const COLUMNS = ["word", "score", "cluster", "cluster_name", "x", "y"];

export function values({ query, model }) {
  const top = clamp(query.top, settings.points);
  const max = Math.min(settings.clusters.max, top, model.words - 1);
  const clusters = clamp(query.clusters, { ...settings.clusters, max });
  return { word: fields.wordParam(query.word), top, clusters };
}

export function form({ model }) {
  return fields.form(
    t.draw,
    fields.wordField("word", t.word, model.samples.words[0][0], model),
    fields.numberField("top", t.neighbours, settings.points),
    fields.numberField("clusters", t.clusters, settings.clusters),
  );
}

export async function render(inputs, { model, request }) {
  if (!inputs.word) return emptyState("map", ["word"], model.samples.words);
  const { forms, isKnown, notices } = await lookUp(request, { word: inputs.word }, model);
  if (!isKnown) return notices;
  const map = await request("api/map", inputs);
  const { element, highlight } = viewport(map);
  const name = fileName(forms[0], "map");
  const picture = (format) => {
    const href = withQuery(`api/map.${format}`, { ...inputs, model: model.name, exact: current().query.exact });
    const label = t.download(format.toUpperCase());
    const attributes = { href, download: `${name}.${format}`, "aria-label": label };
    return h("a.button", attributes, icon(DOWNLOAD), format.toUpperCase());
  };
  const named = (point) => ({ ...point, cluster_name: map.clusters[point.cluster].join(" ") });
  const actions = csvButtons(name, COLUMNS, map.points.map(named));
  actions.append(picture("svg"), picture("png"));
  return [
    notices,
    h(
      "div.map-view",
      {},
      words.heading(words.word(forms[0]), t.mapOf(whole(map.points.length), map.clusters.length)),
      element,
      h("aside", {}, legend(map, highlight), actions, h("p.aside", {}, t.mapCaveat)),
    ),
  ];
}
