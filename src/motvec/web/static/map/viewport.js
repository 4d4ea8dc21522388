// The map's viewport, with its pan and zoom.

import { h, iconButton, svg } from "../dom.js";
import { t, whole } from "../i18n.js";
import { bindGestures, ZOOM_STEP } from "./gestures.js";
import { labels, MARGIN, MIN_LABEL_SCALE } from "./labels.js";

const MAX_SCALE = 4;
const READING_SCALE = 1.2; // at which a word that was found is shown
const ZOOMED_MARGIN = 4 * MARGIN; // so that a corner's words can be moved from under the buttons

/**
 * `view` outlives the viewport. It has the point at the centre (`x`, `y`, in the map's pixels),
 * the `zoom` (1 shows the whole map), the open `cluster` and the word that was `found`.
 */
export function viewport(map, view) {
  const words = labels(map);
  const surface = svg("svg", { tabindex: 0, role: "img", "aria-label": t.mapKeys }, words.element);
  const crowding = h("p.crowding", { hidden: true });
  let [width, height, fitted] = [0, 0, 1];
  let stretch = 1; // of the height, so that more labels have room on an upright phone
  let highlighted = view.cluster;

  const scales = () => [fitted * view.zoom, fitted * view.zoom * stretch];
  const isFitted = () => view.zoom === 1;

  /** The map never leaves its frame. */
  function pan(dx, dy) {
    const [across, down] = scales();
    const margin = isFitted() ? MARGIN : ZOOMED_MARGIN;
    const within = (centre, size, room, scale) => {
      const play = Math.max(0, size / 2 - (room / 2 - margin) / scale);
      return Math.max(size / 2 - play, Math.min(centre, size / 2 + play));
    };
    view.x = within(view.x - dx / across, map.width, width, across);
    view.y = within(view.y - dy / down, map.height, height, down);
    const [left, top] = [width / 2 - view.x * across, height / 2 - view.y * down];
    words.element.setAttribute("transform", `translate(${left} ${top})`);
  }

  function draw(dx = 0, dy = 0) {
    if (!width) return;
    const hidden = words.arrange(scales(), highlighted, view.found);
    crowding.hidden = !hidden;
    crowding.textContent = t.crowded(whole(hidden), hidden);
    surface.classList.toggle("zoomed", !isFitted());
    pan(dx, dy);
  }

  function zoom(factor, aboutX = width / 2, aboutY = height / 2) {
    const before = view.zoom;
    view.zoom = Math.max(1, Math.min(before * factor, Math.max(MAX_SCALE / fitted, ZOOM_STEP)));
    const growth = view.zoom / before - 1;
    draw((width / 2 - aboutX) * growth, (height / 2 - aboutY) * growth);
  }

  const fit = () => zoom(0);

  function highlight(cluster) {
    highlighted = cluster;
    draw();
  }

  /** Marks a point and moves to it; null only removes the mark. */
  function reveal(point) {
    view.found = point?.word;
    if (point) Object.assign(view, { x: point.x, y: point.y, zoom: Math.max(view.zoom, READING_SCALE / fitted) });
    draw();
  }

  new ResizeObserver(([{ contentRect }], observer) => {
    if (!surface.isConnected) return observer.disconnect();
    ({ width, height } = contentRect);
    const [across, down] = [(width - 2 * MARGIN) / map.width, (height - 2 * MARGIN) / map.height];
    fitted = Math.min(across, down);
    stretch = fitted < MIN_LABEL_SCALE ? Math.min(down / fitted, 1.8) : 1;
    draw();
  }).observe(surface);
  bindGestures(surface, { pan, zoom, fit, isFitted });

  const controls = h(
    "div.zoom",
    {},
    iconButton(t.zoomIn, "M4 10h12M10 4v12", () => zoom(ZOOM_STEP)),
    iconButton(t.zoomOut, "M4 10h12", () => zoom(1 / ZOOM_STEP)),
    iconButton(t.zoomFit, "M4 8V4h4m4 0h4v4m0 4v4h-4m-4 0H4v-4", fit),
  );
  const element = h("div.viewport", {}, surface, controls, crowding);
  return { element, surface, highlight, reveal, inFrame: () => words.within(surface) };
}
