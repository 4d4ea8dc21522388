// The map as the screen shows it, with a title and a legend, as a file that needs no stylesheet.

import { svg } from "../dom.js";
import { FAMILY, isWithin, textWidth } from "./labels.js";
import { colourOf, marker } from "./markers.js";

const PAD = 16;
const HEAD = 68; // the height of the title and the caption
const LINE = 22;
const [TITLE_SIZE, SIZE] = [24, 13];
const PNG_SCALE = 2;
const NOT_KEPT = ["class", "style", "href", "tabindex"];
const UNPRINTABLE = /[\p{Cc}\p{Cs}\ufffe\uffff]/gu; // XML forbids most of them

const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

/** Other programs do not read the `color()` that a browser computes. */
function hex(colour) {
  if (colour === "none") return colour;
  pixel.fillStyle = colour;
  pixel.fillRect(0, 0, 1, 1);
  const channels = [...pixel.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

const printable = (text) => text.replace(UNPRINTABLE, "\ufffd");

/** A copy of what is in sight, with its styles as attributes. */
function copy(node, surface) {
  if (node instanceof Text) return printable(node.data);
  const style = getComputedStyle(node);
  if (node.matches("title") || style.display === "none") return null;
  if (node.matches("a, .backdrop") && !isWithin(node, surface)) return null;
  const own = [...node.attributes].filter(({ name }) => !NOT_KEPT.includes(name));
  const attributes = Object.fromEntries(own.map(({ name, value }) => [name, value]));
  if (!node.children.length) Object.assign(attributes, { fill: hex(style.fill), stroke: hex(style.stroke) });
  if (style.stroke !== "none") attributes["stroke-width"] = parseFloat(style.strokeWidth);
  if (node.matches("text")) Object.assign(attributes, { "font-weight": style.fontWeight, "text-anchor": style.textAnchor });
  if (style.opacity !== "1") attributes.opacity = style.opacity;
  if (style.scale !== "none") attributes.transform = `scale(${style.scale})`;
  const children = [...node.childNodes].map((child) => copy(child, surface));
  return svg(node.matches("a") ? "g" : node.tagName, attributes, children);
}

/** `legend` has the `cluster`, `name` and `isFaded` of each entry. */
export function picture(surface, { title, caption, legend }) {
  const frame = surface.getBoundingClientRect();
  const { color, backgroundColor } = getComputedStyle(surface.parentElement);
  const column = Math.max(0, ...legend.map(({ name }) => textWidth(name, SIZE))) + 2 * PAD;
  const widths = [column, textWidth(title, TITLE_SIZE, true), textWidth(caption, SIZE)];
  const width = Math.ceil(Math.max(frame.width, Math.max(...widths) + 2 * PAD));
  const columns = Math.max(1, Math.floor((width - PAD) / column));
  const top = HEAD + frame.height + LINE;
  const height = Math.ceil(top + Math.ceil(legend.length / columns) * LINE);
  const text = (content, x, y, more) => svg("text", { x, y, "font-size": SIZE, ...more }, printable(content));
  const entry = ({ cluster, name, isFaded }, n) => {
    const [x, y] = [PAD + 5 + (n % columns) * column, top + Math.floor(n / columns) * LINE];
    const placed = { transform: `translate(${x} ${y})`, opacity: isFaded && 0.4 };
    return svg("g", placed, svg("g", { fill: colourOf(cluster) }, marker(cluster, 4.5)), text(name, 10, 4.5));
  };
  return svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FAMILY, fill: hex(color) },
    svg("title", {}, printable(`${title} · ${caption}`)),
    svg("rect", { width, height, fill: hex(backgroundColor) }),
    text(title, PAD, 34, { "font-size": TITLE_SIZE, "font-weight": 700 }),
    text(caption, PAD, 55),
    svg("svg", { y: HEAD, width: frame.width, height: frame.height }, copy(surface.firstChild, surface)),
    legend.map(entry),
  );
}

export function asSvg(drawing) {
  return new Blob([new XMLSerializer().serializeToString(drawing)], { type: "image/svg+xml" });
}

export async function asPng(drawing) {
  const image = new Image();
  image.src = URL.createObjectURL(asSvg(drawing));
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
