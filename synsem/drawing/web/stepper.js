// Steps through the frames that frames.py made. It knows nothing of parsing, and nothing of Streamlit.

const SETTLE_MS = 180;
const TABLE_TAB = "Derivation";

// With several steppers on a page, the keys go to the one that was touched last.
const steppers = [];

/**
 * options, all optional:
 *   height: a CSS length           of everything above the tabs
 *   tabs: names                    "Derivation" is drawn here; the page draws any other under the stepper
 *   withoutChoices: text           for a step whose choices are not in the frames
 *   compact, freeLabels, largestScale
 *   onChoose(step, action), onButton(id, step), onItem(), onTab(), onStep(step)
 *   onSettle()                     stepping has paused for a moment
 */
function mountStepper(parent, options = {}) {
  const tabs = options.tabs ?? [];
  const element = h(`.synsem.stepper.${options.compact ? "compact" : ""}`, { tabindex: -1 });
  const stage = h(".stage", { style: options.height && `height:${options.height}` });
  const notes = h(".notes");
  const picture = h(".picture", {}, notes);
  const narration = h(".narration", { "aria-live": "polite" });
  const stacks = h(".stacks");
  const panels = h(".panels", {}, stacks);
  const tabButtons = tabs.map((name) => h("button", { onclick: () => openTab(name) }, name));
  const keysHint = h("span.aside", {}, "← → step · Home, End · Space plays");
  const tabBar = h("nav.tabs", { hidden: !tabs.length }, tabButtons, keysHint);
  const stepper = {
    element,
    step: 0,
    tab: tabs[0],
    item: null,
    frames: null,
    show,
    go,
    setNotes,
    openTab,
    destroy,
  };
  let paint, settling, paintedBy, shownNotes;

  const controls = mountControls(stage, go);
  const jumpTo = (step) => {
    controls.pause();
    go(step);
  };
  const diagram = mountDiagram(picture, {
    fillHeight: true,
    largestScale: options.largestScale ?? 1.35,
    onArc: (arc) => arc.step && jumpTo(Number(arc.step)),
  });
  const choices = mountChoices(panels, {
    freeLabels: options.freeLabels,
    onChoose: options.onChoose && ((action) => (holdStill(), options.onChoose(stepper.step, action))),
  });
  picture.append(narration);
  stage.append(picture, panels);
  element.append(stage, tabBar);
  const table = mountTable(element, jumpTo);
  parent.append(element);

  /** Show other frames, at `step` or else where the stepper stands. */
  function show(frames, step = stepper.step) {
    if (frames.svg !== stepper.frames?.svg) paint = stepPainter(diagram.show(frames.svg), frames);
    stepper.frames = frames;
    element.dataset.steps = frames.steps.length - 1;
    element.classList.toggle("no-choices", !frames.choices);
    controls.load(frames);
    go(step);
    showTabs();
  }

  function go(step) {
    const { frames } = stepper;
    step = Math.max(0, Math.min(step, frames.steps.length - 1));
    const isSameStep = step === stepper.step && paint === paintedBy;
    paintedBy = paint;
    if (step !== stepper.step) stepper.item = null;
    element.dataset.step = stepper.step = step;
    const { action, says, phase } = frames.steps[step];
    const front = paint(step, frames);
    controls.show(step);
    fill(
      narration,
      h(`b.name.${action && sideOf(action)}`, {}, action || "Start"),
      h("span", { title: says }, says),
    );
    fill(stacks, stackViews(frames, step, options.onItem && pickItem, stepper.item));
    const instead =
      phase === "finished" ? "None: the parse is finished." : (options.withoutChoices ?? "Working them out…");
    choices.show(frames.choices?.[step], frames.steps[step + 1]?.action, instead, isSameStep);
    if (stepper.tab === TABLE_TAB) table.show(frames, step, false);
    diagram.reveal(front);
    options.onStep?.(step);
    clearTimeout(settling);
    settling = setTimeout(() => {
      if (stepper.tab === TABLE_TAB) table.show(stepper.frames, step, true);
      options.onSettle?.();
    }, SETTLE_MS);
  }

  /** Before the page hears of a click: a report of the step just after it could cut its handling short. */
  function holdStill() {
    controls.pause();
    clearTimeout(settling);
  }

  function pickItem(item) {
    stepper.item = item;
    controls.pause();
    options.onItem();
    go(stepper.step);
  }

  function openTab(name) {
    stepper.tab = name;
    showTabs();
    options.onTab?.();
  }

  function showTabs() {
    tabs.forEach((name, place) => (tabButtons[place].ariaPressed = name === stepper.tab));
    table.box.hidden = stepper.tab !== TABLE_TAB;
    if (!table.box.hidden) table.show(stepper.frames, stepper.step, true);
  }

  /** Lines above the diagram: [{text, kind: "info" | "notice" | "wrong" | "right", buttons: {id: label}}]. */
  function setNotes(lines) {
    if (shownNotes === JSON.stringify(lines)) return; // a button that is replaced in mid-click loses it
    shownNotes = JSON.stringify(lines);
    const button = ([id, label]) =>
      h("button.link", { onclick: () => (holdStill(), options.onButton?.(id, stepper.step)) }, label);
    const line = ({ text, kind, buttons }) =>
      h(
        `.note.${kind ?? "info"}`,
        { role: "status" },
        h("span", {}, text),
        Object.entries(buttons ?? {}).map(button),
      );
    fill(notes, lines.map(line));
  }

  function onKey(event) {
    const active = steppers.findLast((other) => other.element.offsetParent);
    if (active !== stepper || !stepper.frames || event.ctrlKey || event.metaKey || event.altKey) return;
    if (isForAnotherWidget(event)) return;
    if (event.key === " " && event.composedPath()[0].matches("button, a, summary")) return;
    const isNumber = options.onChoose && /^[1-9]$/.test(event.key);
    const handle = isNumber ? () => choices.press(Number(event.key)) : controls.keys[event.key];
    if (!handle) return;
    event.preventDefault();
    handle();
  }

  function destroy() {
    controls.pause();
    diagram.destroy();
    clearTimeout(settling);
    document.removeEventListener("keydown", onKey);
    steppers.splice(steppers.indexOf(stepper), 1);
    element.remove();
  }

  const takeKeys = () => steppers.push(...steppers.splice(steppers.indexOf(stepper), 1));
  steppers.unshift(stepper);
  element.addEventListener("pointerdown", takeKeys);
  element.addEventListener("focusin", takeKeys);
  document.addEventListener("keydown", onKey);
  return stepper;
}
