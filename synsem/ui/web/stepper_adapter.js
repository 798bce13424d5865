// Joins mountStepper to Streamlit, which calls this function again whenever the data or the theme changes.

const mounted = new WeakMap();

function mountIn(parentElement, options) {
  const link = {};
  const stepper = mountStepper(parentElement, {
    ...options,
    onChoose:
      options.choose && ((step, action) => link.component.setTriggerValue("chosen", { step, action })),
    onButton: (id, step) => link.component.setTriggerValue("pressed", { id, step }),
    onItem: options.itemTab && (() => stepper.openTab(options.itemTab)),
    onTab() {
      report();
      stepper.element.querySelector(".panels").scrollIntoView({ behavior: "smooth" });
    },
    onSettle() {
      if (options.stepInUrl) keepInUrl(stepper.step);
      const { frames, step, tab } = stepper;
      const lacksChoices = frames.choices && !frames.choices[step] && frames.steps[step].phase !== "finished";
      const menuIsOpen = options.stepMenu && document.querySelector(`${options.stepMenu} [aria-expanded=true]`);
      if (menuIsOpen || lacksChoices || (tab && tab !== TABLE_TAB)) report();
    },
  });

  const place = () => ({ step: stepper.step, tab: stepper.tab, item: stepper.item, start: link.start });

  // Stepping alone causes no rerun: the server hears of it only when it has something to draw.
  function report() {
    if (JSON.stringify(place()) !== link.reported) link.component.setStateValue("place", place());
    markReported();
  }

  function markReported() {
    link.reported = JSON.stringify(place());
  }

  const listening = new AbortController();
  const nearMenu = (event) => options.stepMenu && event.target.closest?.(options.stepMenu) && report();
  for (const type of ["pointerover", "pointerdown", "focusin"])
    document.addEventListener(type, nearMenu, { signal: listening.signal });

  function destroy() {
    listening.abort();
    stepper.destroy();
  }

  return Object.assign(link, { stepper, destroy, markReported, options: JSON.stringify(options) });
}

function keepInUrl(step) {
  const address = new URL(location.href);
  if (step) address.searchParams.set("step", step);
  else address.searchParams.delete("step");
  history.replaceState(history.state, "", address);
}

export default function (component) {
  const {
    data: [data],
    parentElement,
  } = component;
  let link = mounted.get(parentElement);
  if (link?.options !== JSON.stringify(data.options)) {
    link?.destroy();
    mounted.set(parentElement, (link = mountIn(parentElement, data.options)));
  }
  const { stepper } = link;
  const restarts = link.start !== data.start;
  const step = restarts ? data.step : stepper.step;
  if (restarts) stepper.item = null;
  if (restarts && link.start && data.options.takeFocus) stepper.element.focus({ preventScroll: true });
  Object.assign(link, { component, start: data.start });
  stepper.setNotes(data.notes);
  if (link.frames !== data.frames) stepper.show(JSON.parse((link.frames = data.frames)), step);
  else stepper.go(step);
  if (restarts) link.markReported();
  return onceRemoved(parentElement, () => {
    link.destroy();
    mounted.delete(parentElement);
  });
}
