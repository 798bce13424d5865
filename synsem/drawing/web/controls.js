// The bar that moves through a derivation, and its keys.

const PLAY_INTERVAL_MS = 900;
const ICONS = {
  first: "M6 6h2v12H6zM19 6v12l-9-6z",
  back: "M15.4 7.4 14 6l-6 6 6 6 1.4-1.4-4.6-4.6z",
  play: "M8 5v14l11-7z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  forward: "M8.6 7.4 10 6l6 6-6 6-1.4-1.4 4.6-4.6z",
  last: "M16 6h2v12h-2zM5 6v12l9-6z",
};

function setIcon(button, name) {
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
}

function mountControls(parent, go) {
  let frames, step, player;
  const last = () => frames.steps.length - 1;

  function pause() {
    if (!player) return;
    player = clearInterval(player);
    setIcon(buttons.play, "play");
  }

  function playOrPause() {
    if (player) return pause();
    const advance = () => {
      go(step === last() ? 0 : step + 1);
      if (step === last()) pause();
    };
    player = setInterval(advance, PLAY_INTERVAL_MS);
    setIcon(buttons.play, "pause");
    advance();
  }

  const jump = (target) => () => {
    pause();
    go(target());
  };
  const moves = {
    first: ["First step (Home)", jump(() => 0)],
    back: ["Previous step (←)", jump(() => step - 1)],
    play: ["Play or pause (Space)", playOrPause],
    forward: ["Next step (→)", jump(() => step + 1)],
    last: ["Last step (End)", jump(last)],
  };
  const buttons = {};
  for (const [name, [title, onclick]] of Object.entries(moves)) {
    buttons[name] = h(`button.icon.${name}`, { title, "aria-label": title, onclick });
    setIcon(buttons[name], name);
  }
  const toDisagreement = jump(
    () => frames.disagreements?.find((at) => at > step) ?? frames.disagreements?.[0] ?? step,
  );
  const slider = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Step",
    oninput: jump(() => Number(slider.value)),
  });
  const ticks = h(".ticks");
  const counter = h("span.counter");
  const phase = h("span.phase");
  const differ = h("button.plain.differ", { onclick: toDisagreement });
  parent.append(
    h(".controls", {}, Object.values(buttons), h(".track", {}, ticks, slider), counter, phase, differ),
  );

  function load(newFrames) {
    frames = newFrames;
    slider.max = last();
    counter.style.minWidth = `${7 + 2 * String(last()).length}ch`;
    const places = frames.disagreements;
    differ.hidden = !places;
    differ.disabled = !places?.length;
    differ.textContent = places?.length ? `≠ Next disagreement (${places.length})` : "Model and oracle agree";
    differ.title = "Go to the next step where the model and the oracle differ (D)";
    const spots = new Set(
      (places ?? []).map((at) => (last() > 200 ? Math.round((100 * at) / last()) : (100 * at) / last())),
    );
    fill(
      ticks,
      [...spots].map((spot) => h("i", { style: `left:${spot}%` })),
    );
  }

  function show(newStep) {
    slider.value = step = newStep;
    slider.style.setProperty("--done", `${(100 * step) / (last() || 1)}%`);
    fill(counter, "step ", h("b", {}, String(step)), ` of ${last()}`);
    const name = frames.steps[step].phase;
    phase.textContent = name === "finished" ? name : `${name} phase`;
    phase.className = `phase ${{ syntactic: "syntax", semantic: "role" }[name] ?? ""}`;
  }

  const keys = {
    Home: moves.first[1],
    ArrowLeft: moves.back[1],
    " ": playOrPause,
    ArrowRight: moves.forward[1],
    End: moves.last[1],
    d: toDisagreement,
  };
  return { load, show, pause, keys };
}
