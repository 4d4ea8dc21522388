// Each cluster has a colour and a shape, which the server chooses.

import { svg } from "../dom.js";
import { settings } from "../config.js";

export const colourOf = (cluster) => settings.markers[cluster].colour;

export function marker(cluster, radius) {
  const corners = settings.markers[cluster].corners.flat().map((value) => value * radius);
  return svg("polygon", { class: "marker", points: corners.join(" ") });
}
