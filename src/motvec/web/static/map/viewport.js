// The map's viewport, with its pan and zoom.

import { h, iconButton, svg } from "../dom.js";
import { t, whole } from "../i18n.js";
import { bindGestures, ZOOM_STEP } from "./gestures.js";
import { labels, MARGIN, MIN_LABEL_SCALE } from "./labels.js";

const MAX_SCALE = 4;

export function viewport(map) {
  const words = labels(map);
  const surface = svg("svg", { tabindex: 0, role: "img", "aria-label": t.mapKeys }, words.element);
  const crowding = h("p.crowding", { hidden: true });
  let [width, height] = [0, 0];
  let [x, y, scale, fitted] = [0, 0, 1, 1];
  let stretch = 1; // of the height, so that more labels have room on an upright phone
  let chosen = null;

  /** Some of the map always stays in sight. */
  function pan(dx, dy) {
    const within = (value, room, size) => Math.max(room / 3 - size, Math.min(value, (2 * room) / 3));
    x = within(x + dx, width, map.width * scale);
    y = within(y + dy, height, map.height * scale * stretch);
    words.element.setAttribute("transform", `translate(${x} ${y})`);
  }

  function rescale(wanted) {
    scale = wanted;
    const hidden = words.arrange(scale, stretch, chosen);
    crowding.hidden = !hidden;
    crowding.textContent = t.crowded(whole(hidden), hidden);
  }

  function zoom(factor, aboutX = width / 2, aboutY = height / 2) {
    if (scale * factor <= fitted) return fit();
    const before = scale;
    rescale(Math.min(scale * factor, Math.max(MAX_SCALE, fitted)));
    pan((x - aboutX) * (scale / before - 1), (y - aboutY) * (scale / before - 1));
  }

  function fit() {
    const [across, down] = [(width - 2 * MARGIN) / map.width, (height - 2 * MARGIN) / map.height];
    fitted = Math.min(across, down);
    stretch = fitted < MIN_LABEL_SCALE ? Math.min(down / fitted, 1.8) : 1;
    rescale(fitted);
    pan((width - map.width * scale) / 2 - x, (height - map.height * scale * stretch) / 2 - y);
  }

  function highlight(cluster) {
    chosen = cluster;
    rescale(scale);
  }

  new ResizeObserver(([{ contentRect }], observer) => {
    if (!surface.isConnected) return observer.disconnect();
    ({ width, height } = contentRect);
    fit();
  }).observe(surface);
  bindGestures(surface, { pan, zoom, fit, isFitted: () => scale === fitted });

  const controls = h(
    "div.zoom",
    {},
    iconButton(t.zoomIn, "M4 10h12M10 4v12", () => zoom(ZOOM_STEP)),
    iconButton(t.zoomOut, "M4 10h12", () => zoom(1 / ZOOM_STEP)),
    iconButton(t.zoomFit, "M4 8V4h4m4 0h4v4m0 4v4h-4m-4 0H4v-4", fit),
  );
  return { element: h("div.viewport", {}, surface, controls, crowding), highlight };
}
