// The map of a word's neighbours.

import { memory } from "../router.js";
import { h } from "../dom.js";
import { t, whole } from "../i18n.js";
import { finder } from "../map/finder.js";
import { legend } from "../map/legend.js";
import { asPng, asSvg, picture } from "../map/picture.js";
import { viewport } from "../map/viewport.js";
import { csvButtons } from "../components/csv.js";
import { downloadButton, fileName } from "../components/download.js";
import * as fields from "../components/form.js";
import { InputError, wholeNumber } from "../components/inputs.js";
import { emptyState, lookUp } from "../components/notices.js";
import * as words from "../components/words.js";
import { settings } from "../config.js";

const COLUMNS = ["word", "score", "cluster", "cluster_name", "x", "y", "model"];

export function values({ query }) {
  const top = query.top ?? settings.points.default;
  return { word: fields.textParam(query.word), top, clusters: query.clusters ?? "" };
}

export function form({ model }) {
  return fields.form(
    t.draw,
    fields.wordField("word", t.word, model.samples.words[0][0], model),
    fields.numberField("top", t.neighbours),
    fields.numberField("clusters", t.clusters, t.automatic),
  );
}

export async function render({ word, ...sizes }, { model, request }) {
  const top = wholeNumber(sizes.top, t.neighbours, settings.points);
  const clusters = sizes.clusters && wholeNumber(sizes.clusters, t.clusters, settings.clusters);
  const points = Math.min(top, model.words - 1);
  if (clusters > points) throw new InputError(t.tooManyClusters(whole(clusters), whole(points)));
  if (!word) return emptyState("map", ["word"], model.samples.words);
  const view = memory({ x: 0, y: 0, zoom: 1, cluster: null });
  const { forms, isKnown, notices } = await lookUp(request, { word }, model);
  if (!isKnown) return notices;
  const map = await request("api/map", { word, top, clusters });
  const screen = viewport(map, view);
  const size = t.mapOf(whole(map.points.length), map.clusters.length);
  const heading = words.heading(words.word(forms[0]), size);
  heading.append(finder(map, view, screen.reveal));
  const actions = exportButtons(map, view, screen, { title: forms[0], size, model: model.name });
  const aside = h("aside", {}, legend(map, view, screen.highlight), actions, h("p.aside", {}, t.mapCaveat));
  return [notices, h("div.map-view", {}, heading, screen.element, aside)];
}

/** Each saves what the screen shows at the time. */
function exportButtons(map, view, screen, { title, size, model }) {
  const members = (cluster) => map.points.filter((point) => point.cluster === cluster);
  const records = () =>
    (view.cluster === null ? screen.inFrame() : members(view.cluster)).map((point) => ({
      ...point,
      cluster_name: map.clusters[point.cluster].join(" "),
      model,
    }));
  const drawing = () => {
    const inSight = new Set(screen.inFrame().map(({ cluster }) => cluster));
    const entries = map.clusters.map((central, cluster) => ({
      cluster,
      name: `${central.join(", ")} (${whole(members(cluster).length)})`,
      isFaded: view.cluster !== null && view.cluster !== cluster,
    }));
    const caption = [t.ofModel(model), size, view.zoom > 1 && t.detail].filter(Boolean).join(" · ");
    return picture(screen.surface, { title, caption, legend: entries.filter(({ cluster }) => inSight.has(cluster)) });
  };
  const name = fileName(title, model, "map");
  const actions = csvButtons(name, COLUMNS, records);
  actions.append(
    downloadButton(name, "SVG", () => asSvg(drawing())),
    downloadButton(name, "PNG", () => asPng(drawing())),
  );
  return actions;
}
