// The curve of a training's loss, epoch by epoch.

import { svg } from "../dom.js";
import { decimals, t } from "../i18n.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [52, 490, 12, 122];

export function losses(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const x = (epoch) => LEFT + (epoch / (values.length - 1)) * (RIGHT - LEFT);
  const y = (loss) => BOTTOM - ((loss - low) / (high - low || 1)) * (BOTTOM - TOP);
  const level = (loss) => [
    svg("line", { x1: LEFT, x2: RIGHT, y1: y(loss), y2: y(loss) }),
    svg("text", { x: LEFT - 10, y: y(loss) + 4, "text-anchor": "end" }, decimals(loss)),
  ];
  const tick = (epoch) =>
    svg("text", { x: x(epoch), y: BOTTOM + 20, "text-anchor": "middle" }, String(epoch + 1));
  const label = `${t.loss}: ${decimals(values[0])} → ${decimals(values.at(-1))}`;
  return svg(
    "svg",
    { class: "losses", viewBox: "0 0 500 148", role: "img", "aria-label": label },
    [low, high].map(level),
    [0, values.length - 1].map(tick),
    svg("polyline", { points: values.map((loss, epoch) => `${x(epoch)},${y(loss)}`).join(" ") }),
    values.length <= 40 && values.map((loss, n) => svg("circle", { cx: x(n), cy: y(loss), r: 3 })),
  );
}
