// Dragging things on the stage, by mouse or by touch, one at a time.

/**
 * `find(at)` gives what a hand would take at a place on the stage, if anything. `grab(found, at)`,
 * `move(at)` and `drop()` then follow that hand. Nothing is taken until `drop` has settled.
 */
export function onDrag(stage, { find, grab, move, drop }) {
  const { canvas } = stage;
  let pointer = null;
  let isHolding = false;
  canvas.onpointerdown = (event) => {
    const at = stage.placeOf(event);
    const found = event.button === 0 && !isHolding && find(at);
    if (!found) return;
    [pointer, isHolding] = [event.pointerId, true];
    canvas.setPointerCapture(pointer);
    grab(found, at);
  };
  canvas.onpointermove = (event) => {
    const at = stage.placeOf(event);
    canvas.style.cursor = isHolding ? "grabbing" : find(at) ? "grab" : "";
    if (event.pointerId === pointer) move(at);
  };
  canvas.onlostpointercapture = async (event) => {
    if (event.pointerId !== pointer) return;
    pointer = null;
    try {
      await drop();
    } finally {
      isHolding = false;
    }
  };
}
