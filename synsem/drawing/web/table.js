// The derivation table of Figure 3. Long derivations come a page at a time, and long stacks are cut short.

const ROWS_PER_PAGE = 200;
const WORDS_PER_CELL = 12;

function mountTable(parent, go) {
  const box = h(".derivation");
  parent.append(box);
  let shown = {};

  function stackCell(frames, name, cell) {
    const words = stackItems(frames, cell, WORDS_PER_CELL).map((item) => frames.words[frames.items[item][0]]);
    if (stackDepth(frames, cell) > words.length) words.push("…");
    if (name !== "B") words.reverse();
    return h("td", { dir: frames.rightToLeft && "rtl" }, words.join(" "));
  }

  function row(frames, step) {
    const { action, tops } = frames.steps[step];
    const probability = frames.probabilities?.[step - 1];
    return h(
      "tr",
      { "data-row": step, onclick: () => go(step) },
      h("td.number", {}, String(step)),
      h(
        `td.name.${sideOf(action)}`,
        {},
        action,
        frames.disagreements?.includes(step - 1) && h("span.differs", {}, "≠"),
      ),
      frames.stacks.map((name, index) => stackCell(frames, name, tops[index])),
      frames.probabilities &&
        h("td.number", {}, step === 0 ? "" : probability === null ? "unknown" : percent(probability)),
    );
  }

  function build(frames, first) {
    const end = Math.min(first + ROWS_PER_PAGE, frames.steps.length);
    const headings = ["step", "action", ...frames.stacks, ...(frames.probabilities ? ["probability"] : [])];
    const rows = Array.from({ length: end - first }, (_, index) => row(frames, first + index));
    fill(
      box,
      first > 0 && h("button.link", { onclick: () => go(first - 1) }, "Earlier steps"),
      h(
        "table",
        {},
        h(
          "thead",
          {},
          h(
            "tr",
            {},
            headings.map((text) => h("th", {}, text)),
          ),
        ),
        h("tbody", {}, rows),
      ),
      end < frames.steps.length && h("button.link", { onclick: () => go(end) }, "Later steps"),
    );
    shown = { frames, first };
  }

  /** Mark a step's row. Turning the page is slow, so it waits until stepping has `settled`. */
  function show(frames, step, settled) {
    const first = step - (step % ROWS_PER_PAGE);
    if (settled && (shown.frames !== frames || shown.first !== first)) build(frames, first);
    box.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = box.querySelector(`[data-row="${step}"]`);
    current?.setAttribute("aria-current", "step");
    if (!current || !settled) return;
    const offset = current.offsetTop - box.scrollTop;
    if (offset < 0 || offset > box.clientHeight - 30)
      box.scrollTop = current.offsetTop - box.clientHeight / 2;
  }

  return { box, show };
}
