// The words on the map. Zoomed far out, the nearest have a label, and the rest only their marker.

import { hrefWith, href } from "../router.js";
import { svg } from "../dom.js";
import { decimals } from "../i18n.js";
import { settings } from "../config.js";
import { colourOf, marker } from "./markers.js";

const { fonts, size, centreSize, radius, indent, halo, letters } = settings.labels;
const { ems, otherEms, bold } = settings.labels;
export const FAMILY = `${fonts.map((font) => `"${font}"`).join(", ")}, sans-serif`;
// Labels grow and shrink with the map, between these scales.
export const MIN_LABEL_SCALE = 0.85;
const MAX_LABEL_SCALE = 1.3;
const HALF_LINE = 7.5;
export const MARGIN = 16; // around a map that is zoomed to fit

// Where a label is tried when its own place is taken, in pixels from it, the nearest first.
const STEPS = Array.from({ length: 45 }, (_, n) => 4 * (n - 22));
const NUDGES = STEPS.flatMap((dx) => STEPS.map((dy) => [dx, dy, Math.hypot(dx, dy)]))
  .filter(([, , distance]) => distance <= STEPS.at(-1))
  .sort((a, b) => a[2] - b[2]);

const canvas = new OffscreenCanvas(1, 1).getContext("2d");

export function textWidth(text, fontSize, isBold = false) {
  canvas.font = `${isBold ? "bold " : ""}${fontSize}px ${FAMILY}`;
  return canvas.measureText(text).width;
}

/** If the font is wider than Helvetica, `fit` narrows the text to the width that was reserved. */
function measure(word, fontSize, isBold = false) {
  const all = [...word];
  const text = all.length > letters ? `${all.slice(0, letters - 1).join("")}…` : word;
  const bare = [...text.normalize("NFD").replace(/\p{Mn}/gu, "")];
  const inEms = bare.reduce((sum, letter) => sum + (ems[letter] ?? otherEms), 0);
  const room = inEms * fontSize * (isBold ? bold : 1);
  const width = textWidth(text, fontSize, isBold);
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
  return { word, x, y, left: -half - halo, right: half + halo, half: halo, link, parts: [link] };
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
  return { word, x, y, cluster, ...room, link, backdrop, parts: [link, backdrop] };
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

  /**
   * The word that was `found` gets room first, then a `chosen` cluster, and the others fade. Once
   * a word has no room, no farther one is labelled.
   */
  function arrange([across, down], chosen, found) {
    const zoom = Math.max(MIN_LABEL_SCALE, Math.min(across, MAX_LABEL_SCALE));
    const page = { left: -MARGIN, right: map.width * across + MARGIN, top: -MARGIN, bottom: map.height * down + MARGIN };
    const isFirst = (label) => label === all[0] || label.word === found;
    const isFaded = (label) => chosen !== null && !isFirst(label) && label.cluster !== chosen;
    const taken = [];
    let nudge = [0, 0];
    for (const label of all.toSorted((a, b) => isFirst(b) - isFirst(a) || isFaded(a) - isFaded(b))) {
      const [x, y] = [label.x * across, label.y * down];
      const box = {
        left: x + label.left * zoom,
        right: x + label.right * zoom,
        top: y - label.half * zoom,
        bottom: y + label.half * zoom,
      };
      nudge &&= room(box, taken, page);
      const [dx, dy] = nudge ?? [0, 0];
      if (nudge) taken.push(moved(box, dx, dy));
      for (const part of label.parts) {
        part.setAttribute("transform", `translate(${x + dx} ${y + dy}) scale(${zoom})`);
        part.classList.toggle("crowded", !nudge);
        part.classList.toggle("faded", isFaded(label));
        part.classList.toggle("found", label.word === found);
      }
    }
    return all.length - taken.length;
  }

  const within = (frame) => map.points.filter((_, n) => isWithin(points[n].link, frame));
  return { element, arrange, within };
}

/** The shortest move that keeps a box on the page and clear of the others, or null. */
function room(box, taken, page) {
  const inwards = Math.max(0, page.left - box.left) + Math.min(0, page.right - box.right);
  const reach = STEPS.at(-1) + Math.abs(inwards);
  const near = taken.filter((other) => overlap(box, other, reach));
  const free = NUDGES.find(([dx, dy]) => {
    const tried = moved(box, inwards + dx, dy);
    const isOnPage = tried.left > page.left - 1 && tried.right < page.right + 1 && tried.top > page.top && tried.bottom < page.bottom;
    return isOnPage && !near.some((other) => overlap(tried, other));
  });
  return free ? [inwards + free[0], free[1]] : null;
}

function moved({ left, right, top, bottom }, dx, dy) {
  return { left: left + dx, right: right + dx, top: top + dy, bottom: bottom + dy };
}

function overlap(a, b, gap = 0) {
  return a.left < b.right + gap && b.left < a.right + gap && a.top < b.bottom + gap && b.top < a.bottom + gap;
}

export function isWithin(element, frame) {
  return overlap(element.getBoundingClientRect(), frame.getBoundingClientRect());
}
