// A box around a diagram from svg.py: it scales the picture to fit, and scrolls what would be too small.

const SMALLEST_SCALE = 0.7;
const MOST_PARTS_PAINTED = 600;

/**
 * options: onArc(dataset, element), onWord(number, element), largestScale,
 * and fillHeight for a box whose height is set from outside.
 */
function mountDiagram(parent, options = {}) {
  const box = h(".diagram-box", { tabindex: -1 });
  parent.append(box);
  let svg = null;
  let extents = null; // of each word and arc, as fractions of the width

  function fit() {
    if (!svg || !box.offsetWidth) return;
    const { width, height } = svg.viewBox.baseVal;
    const across = (box.offsetWidth - 4) / width;
    const room = options.fillHeight ? box.offsetHeight : parseFloat(getComputedStyle(box).maxHeight) || Infinity;
    const down = (room - (across < SMALLEST_SCALE ? 14 : 4)) / height;
    // A sentence that has to scroll sideways anyway may as well be drawn at full size.
    const wanted = Math.min(across < SMALLEST_SCALE ? 1 : across, down, options.largestScale ?? 1.15);
    const scale = Math.max(wanted, SMALLEST_SCALE);
    svg.style.width = `${Math.floor(width * scale)}px`;
    svg.style.height = `${Math.floor(height * scale)}px`;
  }

  /** Scroll the box, and nothing else, if the element is near its edge or out of sight. */
  function reveal(element) {
    element.style.display = "";
    const [outer, inner] = [box.getBoundingClientRect(), element.getBoundingClientRect()];
    if (inner.left < outer.left + 80 || inner.right > outer.right - 80) {
      box.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
    }
    if (inner.top < outer.top + 70 || inner.bottom > outer.bottom - 70) {
      box.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
    }
  }

  /** Painting thousands of arcs takes longer than a frame, so those far out of sight are switched off. */
  function cull() {
    if (!svg || svg.childElementCount <= MOST_PARTS_PAINTED || !box.offsetWidth) return;
    const whole = svg.getBoundingClientRect();
    extents ??= [...svg.children].map((part) => {
      const { left, right, width } = part.getBoundingClientRect();
      return {
        part,
        from: width ? (left - whole.left) / whole.width : 0,
        to: width ? (right - whole.left) / whole.width : 1,
      };
    });
    const [first, last] = [-1, 2].map(
      (screens) => (box.scrollLeft + screens * box.offsetWidth) / whole.width,
    );
    for (const { part, from, to } of extents) {
      const display = to < first || from > last ? "none" : "";
      if (part.style.display !== display) part.style.display = display;
    }
  }

  function show(markup) {
    box.innerHTML = markup; // svg.py has escaped every word
    svg = box.firstElementChild;
    box.classList.toggle("arcs-click", Boolean(options.onArc));
    extents = null;
    fit();
    cull();
    return svg;
  }

  box.onscroll = cull;
  box.onclick = (event) => {
    const [arc, word] = [event.target.closest(".arc"), event.target.closest(".word")];
    if (arc) options.onArc?.({ ...arc.dataset }, arc);
    if (word) options.onWord?.(Number(word.dataset.word), word);
  };
  const observer = new ResizeObserver(() => requestAnimationFrame(() => (fit(), cull())));
  observer.observe(box);
  return { box, show, reveal, destroy: () => observer.disconnect() };
}

/** Returns a function that makes a derivation's diagram look as it does at one step. */
function stepPainter(svg, frames) {
  const words = new Map([...svg.querySelectorAll(".word")].map((word) => [Number(word.dataset.word), word]));
  const timed = [...svg.querySelectorAll(".arc[data-step]")].map((arc) => [
    arc,
    +arc.dataset.step,
    arc.dataset.until,
  ]);
  for (const [word, step] of Object.entries(frames.senseSteps)) {
    const sense = words.get(Number(word)).querySelector(".sense");
    if (sense) timed.push([sense, step]);
  }
  const shown = new Map();
  let marked = [];

  // An action that builds no arc brings new frames with the same diagram.
  return (step, frames) => {
    const newest = timed.reduce((latest, [element, made]) => {
      return made <= step && made > latest && element.tagName === "g" ? made : latest;
    }, 0);
    for (const [element, made, until] of timed) {
      let time = made > step ? "future" : made === step ? "now" : made === newest ? "newest" : "past";
      if (until && step >= Number(until)) time = "gone";
      if (shown.get(element) !== time) shown.set(element, (element.dataset.time = time));
    }

    const { tops, phase } = frames.steps[step];
    const wordOn = (stack) => frames.items[frames.cells[tops[frames.stacks.indexOf(stack)]]?.[0]]?.[0];
    const front = words.get(wordOn("B"));
    const top = phase === "finished" ? null : words.get(wordOn(phase === "semantic" ? "M" : "S"));
    for (const word of marked) delete word.dataset.mark;
    if (top) top.dataset.mark = phase === "semantic" ? "role" : "syntax";
    if (front) front.dataset.mark = "front";
    marked = [top, front].filter(Boolean);
    return front ?? words.get(0);
  };
}
