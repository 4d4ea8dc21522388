// Each cluster has a colour and a shape, which the server chooses.

import { svg } from "../dom.js";
import { settings } from "../config.js";

export const colourOf = (cluster) => settings.marks[cluster].colour;

export function mark(cluster, radius) {
  const corners = settings.marks[cluster].corners.flat().map((value) => value * radius);
  return svg("polygon", { class: "mark", points: corners.join(" ") });
}
