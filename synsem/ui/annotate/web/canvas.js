// The diagram under the pointer: selecting, and drawing an arc from a head to a dependent.

const DRAG_PIXELS = 6;
const EDGE_PIXELS = 48; // a drag this near the edge scrolls a long sentence

function arcSelector({ kind, head, dependent }) {
  const layer = kind === "role" ? "role" : "syntax";
  return `.arc[data-layer="${layer}"][data-head="${head}"][data-dependent="${dependent}"]`;
}

function mountCanvas(parent, editor) {
  const diagram = mountDiagram(parent, { fillHeight: true, largestScale: 1.3 });
  const { box } = diagram;
  const band = document.createElementNS("http://www.w3.org/2000/svg", "path");
  let svg, markup, pressed;

  const wordElement = (word) => svg?.querySelector(`.word[data-word="${word}"]`);
  const inDiagram = (x, y) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM().inverse());

  /** The word in the pointer's column, so that a drop need not be exact. */
  function wordNear({ clientX }) {
    const gap = (word) => {
      const { left, right } = word.querySelector("rect").getBoundingClientRect();
      return Math.max(left - clientX, clientX - right, 0);
    };
    const nearest = [...svg.querySelectorAll(".word")].reduce((a, b) => (gap(b) < gap(a) ? b : a));
    return Number(nearest.dataset.word);
  }

  /** A line from the word that an arc starts at to a word, or to the pointer. */
  function drawBand(target, pointer) {
    svg.querySelector(".word.aimed")?.classList.remove("aimed");
    if (editor.from === null) return band.remove();
    const isRole = editor.layer === "roles";
    const port = (word) => {
      const { left, width, top, bottom } = wordElement(word).getBoundingClientRect();
      return inDiagram(left + width / 2, isRole ? bottom : top);
    };
    const start = port(editor.from);
    const end = pointer ? inDiagram(pointer.clientX, pointer.clientY) : port(target);
    const bend = (isRole ? 1 : -1) * Math.min(50, Math.abs(end.x - start.x) / 2);
    band.setAttribute(
      "d",
      `M${start.x} ${start.y}c0 ${bend} ${end.x - start.x} ${bend} ${end.x - start.x} ${end.y - start.y}`,
    );
    band.setAttribute("class", `band ${isRole ? "role" : "syntax"}`);
    svg.append(band);
    if (target !== editor.from) wordElement(target).classList.add("aimed");
  }

  function scrollWhileDragging() {
    if (!pressed?.isDrag || !box.isConnected) return;
    const [{ left, right }, { pointer }] = [box.getBoundingClientRect(), pressed];
    const beyond = pointer.clientX - Math.max(left + EDGE_PIXELS, Math.min(pointer.clientX, right - EDGE_PIXELS));
    if (beyond) {
      box.scrollBy({ left: beyond / 3, behavior: "instant" });
      drawBand(wordNear(pointer), pointer);
    }
    requestAnimationFrame(scrollWhileDragging);
  }

  box.onpointercancel = () => (pressed = null);
  box.onpointerdown = (event) => {
    const word = event.target.closest(".word");
    const caption = ["sense", "tag"].find((name) => event.target.classList.contains(name));
    pressed = word &&
      !event.button && { word: Number(word.dataset.word), caption, x: event.clientX, y: event.clientY };
  };
  box.onpointermove = (event) => {
    if (!svg) return;
    if (pressed) pressed.pointer = event;
    if (
      pressed &&
      !pressed.isDrag &&
      Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) > DRAG_PIXELS
    ) {
      pressed.isDrag = true;
      box.setPointerCapture(event.pointerId);
      editor.startArc(pressed.word, pressed.caption === "sense" ? "roles" : editor.layer);
      scrollWhileDragging();
    }
    if (editor.from !== null) drawBand(wordNear(event), event);
  };
  box.onpointerup = (event) => {
    const [press, arc] = [pressed, event.target.closest(".arc")];
    pressed = null;
    if (!svg || event.button) return;
    if (press?.isDrag) {
      const { top, bottom } = box.getBoundingClientRect();
      const isInside = event.clientY > top && event.clientY < bottom;
      return isInside ? editor.finishArc(wordNear(event)) : editor.cancelArc();
    }
    if (press && editor.from !== null) return editor.finishArc(press.word);
    if (press?.caption)
      return editor.edit(press.word, press.caption === "sense" ? "sense" : editor.tagColumn());
    if (press) return editor.startArc(press.word, editor.layer);
    editor.cancelArc();
    if (arc?.dataset.layer === "syntax") editor.edit(Number(arc.dataset.dependent), "label");
    else if (arc) editor.edit(Number(arc.dataset.head), `role ${arc.dataset.head} ${arc.dataset.dependent}`);
  };
  // Someone who clicks a word and moves on to the panels only meant to select it.
  box.onpointerleave = (event) => event.pointerType === "mouse" && !pressed?.isDrag && editor.cancelArc();
  box.classList.add("canvas");

  return {
    destroy: diagram.destroy,
    isRightToLeft: () => svg?.dataset.direction === "rtl",

    /** What a picker for this arc or word should open under: it hides neither the arc nor the words. */
    anchor(fact, word) {
      const label = fact && svg.querySelector(`${arcSelector(fact)} rect`);
      const [own, { bottom }] = [label || wordElement(word), wordElement(word).getBoundingClientRect()];
      const box = own.getBoundingClientRect();
      return new DOMRect(box.x, Math.max(box.bottom, bottom), box.width, 0);
    },

    show(newMarkup, changed) {
      if (newMarkup !== markup) {
        const { scrollLeft, scrollTop } = box;
        svg = diagram.show((markup = newMarkup));
        box.scrollTo(scrollLeft, scrollTop);
      }
      markChanged(box, changed);
    },

    select(word, fact) {
      for (const element of box.querySelectorAll(".selected, .start"))
        element.classList.remove("selected", "start");
      wordElement(word)?.classList.add("selected");
      wordElement(editor.from)?.classList.add("start");
      if (fact) svg.querySelector(arcSelector(fact))?.classList.add("selected");
      box.dataset.layer = editor.layer;
      if (svg) drawBand(word);
    },

    reveal: (word) => wordElement(word) && diagram.reveal(wordElement(word)),
  };
}

/** Highlight these arcs and senses, in the editor's diagram or in the stepper's. */
function markChanged(parent, facts) {
  for (const element of parent.querySelectorAll(".changed")) element.classList.remove("changed");
  for (const fact of facts) {
    const selector = fact.kind === "sense" ? `.word[data-word="${fact.head}"] .sense` : arcSelector(fact);
    parent.querySelector(selector)?.classList.add("changed");
  }
}
