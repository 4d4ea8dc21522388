// The map of a word's neighbours.

import { bounded } from "../router.js";
import { withQuery } from "../api.js";
import { h, icon } from "../dom.js";
import { t, whole } from "../i18n.js";
import { legend } from "../map/legend.js";
import { stage } from "../map/viewport.js";
import { csvButtons, DOWNLOAD, fileName } from "../components/csv.js";
import * as fields from "../components/form.js";
import { invitation, lookUp } from "../components/notices.js";
import * as words from "../components/words.js";
import { settings } from "../config.js";

const COLUMNS = ["word", "score", "cluster", "cluster_name", "x", "y"];

export function values({ query, model }) {
  const top = bounded(query.top, settings.points);
  const most = Math.min(settings.clusters.most, top, model.words - 1);
  const clusters = bounded(query.clusters, { ...settings.clusters, most });
  return { word: fields.asked(query.word), top, clusters };
}

export function form({ model }) {
  return fields.form(
    t.draw,
    fields.wordField("word", t.word, model.samples.words[0][0], model),
    fields.numberField("top", t.neighbours, settings.points),
    fields.numberField("clusters", t.clusters, settings.clusters),
  );
}

export async function answer(asked, { model, ask }) {
  if (!asked.word) return invitation("map", ["word"], model.samples.words);
  const { forms, isKnown, notices } = await lookUp(ask, { word: asked.word }, model);
  if (!isKnown) return notices;
  const map = await ask("api/map", asked);
  const { element, highlight } = stage(map);
  const name = fileName(forms[0], "map");
  const picture = (format) => {
    const href = withQuery(`api/map.${format}`, { ...asked, model: model.name });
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
      "div.atlas",
      {},
      words.heading(words.word(forms[0]), t.mapOf(whole(map.points.length), map.clusters.length)),
      element,
      h("aside", {}, legend(map, highlight), actions, h("p.aside", {}, t.mapCaveat)),
    ),
  ];
}
