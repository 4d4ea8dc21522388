// Dragging, pinching, the wheel and the keys, turned into moves of a camera.

const CLICK_TOLERANCE = 5; // pixels
const KEY_STEP = 60;
export const ZOOM_STEP = 1.5;

/** The camera has `pan(dx, dy)`, `zoom(factor, x, y)`, `fit()` and `isFitted()`. */
export function bindGestures(surface, camera) {
  const pointers = new Map();
  let travelled = 0;

  const positionOf = ({ clientX, clientY }) => {
    const { left, top } = surface.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (event.isPrimary) pointers.clear();
    if (!pointers.size) travelled = 0;
    pointers.set(event.pointerId, positionOf(event));
  });

  surface.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId) || !event.buttons) return;
    const before = centreAndSpan(pointers);
    pointers.set(event.pointerId, positionOf(event));
    const after = centreAndSpan(pointers);
    travelled += Math.hypot(after.x - before.x, after.y - before.y);
    // Not sooner, as a captured pointer's click no longer reaches the word under it.
    if (travelled > CLICK_TOLERANCE) surface.setPointerCapture(event.pointerId);
    camera.pan(after.x - before.x, after.y - before.y);
    if (before.span && after.span) camera.zoom(after.span / before.span, after.x, after.y);
  });

  for (const name of ["pointerup", "pointercancel"]) {
    surface.addEventListener(name, (event) => pointers.delete(event.pointerId));
  }
  surface.addEventListener("click", (event) => travelled > CLICK_TOLERANCE && event.preventDefault());
  surface.addEventListener("dragstart", (event) => event.preventDefault());

  const onWheel = (event) => {
    // Over a map that is seen whole, the wheel scrolls the page for as long as it can.
    if (camera.isFitted() && !event.ctrlKey && (event.deltaY > 0 || scrollY > 0)) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    const { x, y } = positionOf(event);
    camera.zoom(Math.exp(-Math.max(-200, Math.min(pixels, 200)) / 400), x, y);
  };
  surface.addEventListener("wheel", onWheel, { passive: false });

  const keys = {
    ArrowLeft: () => camera.pan(KEY_STEP, 0),
    ArrowRight: () => camera.pan(-KEY_STEP, 0),
    ArrowUp: () => camera.pan(0, KEY_STEP),
    ArrowDown: () => camera.pan(0, -KEY_STEP),
    "+": () => camera.zoom(ZOOM_STEP),
    "=": () => camera.zoom(ZOOM_STEP),
    "-": () => camera.zoom(1 / ZOOM_STEP),
    0: camera.fit,
  };
  surface.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    keys[event.key]();
  });
}

/** The pointers' midpoint, and the distance between them. */
function centreAndSpan(pointers) {
  const [a, b = a] = pointers.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) };
}
