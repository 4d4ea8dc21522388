// The clusters, each named by its central words. One that is opened lists all its words.

import { hrefWith } from "../router.js";
import { h, svg } from "../dom.js";
import { t, whole } from "../i18n.js";
import { word, wordLink } from "../components/words.js";
import { colourOf, marker } from "./markers.js";

export function legend({ points, clusters }, view, highlight) {
  const element = h("div.legend", { role: "group", "aria-label": t.clusters }, clusters.map(entry));

  function highlightOpen() {
    const open = [...element.children].findIndex((details) => details.open);
    highlight((view.cluster = open < 0 ? null : open));
  }

  function entry(central, cluster) {
    const members = points.filter((point) => point.cluster === cluster);
    const link = (point) => h("li", {}, wordLink(point.word, hrefWith({ word: point.word })));
    const named = (text, n) => [h("span", {}, word(text), n < central.length - 1 && ","), " "];
    return h(
      "details",
      {
        name: "cluster",
        open: cluster === view.cluster,
        "--cluster": colourOf(cluster),
        ontoggle: highlightOpen,
        onpointerenter: () => highlight(cluster),
        onpointerleave: highlightOpen,
      },
      h(
        "summary",
        {},
        svg("svg", { viewBox: "-8 -8 16 16", "aria-hidden": "true" }, marker(cluster, 5.5)),
        h("span.name", {}, central.map(named)),
        h("span.size", {}, whole(members.length)),
      ),
      h("ul", {}, members.map(link)),
    );
  }

  return element;
}
