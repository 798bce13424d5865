// The stepper in a lesson or an exercise, joined to Streamlit. stepper.py says what the data holds.

const tutors = new WeakMap();
const BUTTON_KEYS = { h: "hint", u: "undo" };
const PATIENCE_MS = 15000;
const STEP_HASH = "#step-";
const STEP_LINKS = `a[href^="${STEP_HASH}"]`;

const linkedStep = (link) => parseInt(link.hash.slice(STEP_HASH.length)) || 0;

function mountTutor(parent, options) {
  const tutor = { options: JSON.stringify(options), answered, destroy };
  const figure = h(".figure");
  const listening = new AbortController();
  let held = null; // while a move is on its way to the server: the keys typed since
  let timer;

  const stepper = (tutor.stepper = mountStepper(parent, {
    ...options,
    onChoose: options.plays && ((_, action) => send("action", action)),
    onButton: (id) => send("button", id),
    onStep: showStep,
  }));
  const { element } = stepper;
  element.classList.add(options.plays ? "exercise" : "lesson");
  element.querySelector(".panels").append(figure);

  function showStep(step) {
    const { notes, figures } = tutor.data;
    stepper.setNotes(notes[step] ?? []);
    element.classList.toggle("with-figure", figures.length > 0);
    figure.innerHTML = figures[step] ?? "";
    for (const link of document.querySelectorAll(STEP_LINKS)) link.ariaCurrent = linkedStep(link) === step;
  }

  function send(kind, value) {
    if (held) return;
    held = [];
    element.ariaBusy = true;
    timer = setTimeout(() => answered(false), PATIENCE_MS);
    tutor.component.setTriggerValue("event", { kind, value, step: stepper.step });
  }

  /** Play the held keys, which were meant for the state that has just arrived. */
  function answered(arrived = true) {
    const keys = (arrived && held) || [];
    held = element.ariaBusy = null;
    clearTimeout(timer);
    for (const key of keys) {
      const field = !held && element.querySelector(".choices input");
      if (field && (key.length === 1 || key === "Backspace")) {
        field.value = key === "Backspace" ? field.value.slice(0, -1) : field.value + key;
        field.oninput();
      } else {
        (field || element).dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, composed: true }));
      }
    }
  }

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Tab") return;
    if (isForAnotherWidget(event) && !(held && event.composedPath().includes(element))) return;
    const button = BUTTON_KEYS[event.key.toLowerCase()];
    if (!held && !button) return;
    event.preventDefault();
    event.stopPropagation();
    if (held) held.push(event.key);
    else send("button", button);
  }

  function onLink(event) {
    const link = event.target.closest?.(STEP_LINKS);
    if (!link) return;
    event.preventDefault();
    event.stopPropagation();
    stepper.go(linkedStep(link));
  }

  function destroy() {
    listening.abort();
    clearTimeout(timer);
    stepper.destroy();
  }

  const first = { capture: true, signal: listening.signal };
  if (options.plays) document.addEventListener("keydown", onKey, first);
  else document.addEventListener("click", onLink, first);
  return tutor;
}

export default function (component) {
  const { parentElement } = component;
  const [data] = component.data;
  let tutor = tutors.get(parentElement);
  if (tutor?.options !== JSON.stringify(data.options)) {
    tutor?.destroy();
    tutors.set(parentElement, (tutor = mountTutor(parentElement, data.options)));
  }
  const { stepper } = tutor;
  const restarts = tutor.start !== data.start;
  Object.assign(tutor, { component, data, start: data.start });
  stepper.show(JSON.parse(data.frames), restarts ? data.step : stepper.step);
  stepper.element.dataset.start = data.start;
  if (!data.options.plays && location.hash.startsWith(STEP_HASH)) {
    stepper.go(linkedStep(location)); // a link was clicked before the stepper had loaded
    history.replaceState(history.state, "", location.pathname + location.search);
  }
  if (restarts) {
    stepper.element.focus({ preventScroll: true }); // or the keys would stay with the list just used
    tutor.answered();
  }
  return onceRemoved(parentElement, () => {
    tutor.destroy();
    tutors.delete(parentElement);
  });
}
