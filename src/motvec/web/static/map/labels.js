// The words on the map. Zoomed far out, those that have no room show only their marker.

import { hrefWith, href } from "../router.js";
import { svg } from "../dom.js";
import { decimals } from "../i18n.js";
import { settings } from "../config.js";
import { colourOf, marker } from "./markers.js";

const { fonts, size, centreSize, radius, indent, halo, letters } = settings.labels;
const { ems, otherEms, bold } = settings.labels;
const FAMILY = `${fonts.map((font) => `"${font}"`).join(", ")}, sans-serif`;
// Labels grow and shrink with the map, between these scales.
export const MIN_LABEL_SCALE = 0.85;
const MAX_LABEL_SCALE = 1.3;
const HALF_LINE = 7.5;
export const MARGIN = 16; // around a map that is zoomed to fit

const canvas = new OffscreenCanvas(1, 1).getContext("2d");

/** If the font is wider than Helvetica, `fit` narrows the text to the width that was reserved. */
function measure(word, fontSize, isBold = false) {
  const all = [...word];
  const text = all.length > letters ? `${all.slice(0, letters - 1).join("")}…` : word;
  const bare = [...text.normalize("NFD").replace(/\p{Mn}/gu, "")];
  const inEms = bare.reduce((sum, letter) => sum + (ems[letter] ?? otherEms), 0);
  const room = inEms * fontSize * (isBold ? bold : 1);
  canvas.font = `${isBold ? "bold " : ""}${fontSize}px ${FAMILY}`;
  const { width } = canvas.measureText(text);
  if (width <= room) return { text, width, fit: {} };
  return { text, width: room, fit: { textLength: room, lengthAdjust: "spacingAndGlyphs" } };
}

function pill(left, right, rx) {
  return svg("rect", { x: left - rx, y: -rx, width: right - left + 2 * rx, height: 2 * rx, rx });
}

function centreLabel({ word, x, y }) {
  const { text, width, fit } = measure(word, centreSize, true);
  const half = Math.max(0, width / 2 + 10 - halo);
  const link = svg(
    "a",
    { class: "centre", href: href("similar", { word }), tabindex: -1 },
    pill(-half, half, halo),
    svg("text", { y: 0.33 * centreSize, "font-size": centreSize, ...fit }, text),
  );
  return { x, y, left: -half - halo, right: half + halo, half: halo, link, parts: [link] };
}

function pointLabel({ word, x, y, cluster, score }) {
  const { text, width, fit } = measure(word, size);
  const paint = { "--cluster": colourOf(cluster) };
  const link = svg(
    "a",
    { class: "point", href: hrefWith({ word }), tabindex: -1, ...paint },
    svg("title", {}, `${word} · ${decimals(score)}`),
    pill(2, indent + width - radius, HALF_LINE),
    marker(cluster, radius),
    svg("text", { x: indent, y: 0.33 * size, "font-size": size, ...fit }, text),
  );
  const backdrop = svg("g", { class: "backdrop", ...paint }, pill(2, indent + width - radius, halo));
  const room = { left: -radius, right: indent + width + 2, half: HALF_LINE };
  return { x, y, cluster, ...room, link, backdrop, parts: [link, backdrop] };
}

/** `arrange` positions the labels for a scale, and returns how many of them had no room. */
export function labels(map) {
  const points = map.points.map(pointLabel);
  const all = [centreLabel(map.centre), ...points]; // the nearer, the sooner it gets room
  const element = svg(
    "g",
    { "font-family": FAMILY },
    points.toSorted((a, b) => a.cluster - b.cluster).map(({ backdrop }) => backdrop),
    all.toReversed().map(({ link }) => link),
  );

  /** A `chosen` cluster gets room first, and the others fade. */
  function arrange(scale, stretch, chosen) {
    const zoom = Math.max(MIN_LABEL_SCALE, Math.min(scale, MAX_LABEL_SCALE));
    const isFaded = (label) => chosen !== null && label !== all[0] && label.cluster !== chosen;
    const taken = [];
    for (const label of all.toSorted((a, b) => isFaded(a) - isFaded(b))) {
      const [x, y] = [label.x * scale, label.y * scale * stretch];
      const box = {
        left: x + label.left * zoom,
        right: x + label.right * zoom,
        top: y - label.half * zoom,
        bottom: y + label.half * zoom,
      };
      const isInside = label === all[0] || box.right <= map.width * scale + MARGIN;
      const fits = isInside && !taken.some((other) => overlap(box, other));
      if (fits) taken.push(box);
      for (const part of label.parts) {
        part.setAttribute("transform", `translate(${x} ${y}) scale(${zoom})`);
        part.classList.toggle("crowded", !fits);
        part.classList.toggle("faded", isFaded(label));
      }
    }
    return all.length - taken.length;
  }

  return { element, arrange };
}

function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
