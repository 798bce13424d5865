// The actions allowed at a step, as choices.py describes them: one row for each transition.

const BEST_LABELS = 2;

function actionText(group, label) {
  return label ? `${group.name}(${label})` : group.name;
}

function chance(choices, probability) {
  if (!choices.scored) return null;
  if (probability !== null) return h("span.chance", {}, percent(probability));
  return h(
    "span.chance.unknown",
    { title: "The model does not know this action, so it has no probability" },
    "unknown",
  );
}

function costOf(group, label) {
  return group.costs?.find((cost) => cost.label === label) ?? group.costs?.find((cost) => !cost.label);
}

function costText({ cost, exact, says }) {
  return `Cost ${cost}${exact ? "" : " (an estimate)"}: ${says || "no gold arc is lost"}`;
}

function costView(cost) {
  const text = cost && `${cost.exact ? "" : "≈"}${cost.cost}`;
  return cost && h(`span.cost.${cost.cost ? "loses" : ""}`, { title: costText(cost) }, text);
}

function oracleMark() {
  return h("span.oracle-mark", { title: "The oracle's action" }, "◆ oracle");
}

/** options: onChoose(action), and freeLabels to let a person type a label that is not on offer. */
function mountChoices(parent, options) {
  const panel = h("section.choices", { "aria-label": "Next action" });
  parent.append(panel);
  let choices, taken, opened, waitingText;
  let showForbidden = false;
  let isTyping = false; // a list of labels is open, and none of them has been chosen

  function labelButton(group, [label, probability]) {
    const action = actionText(group, label);
    const cost = costOf(group, label);
    return h(
      `button.label.${action === taken ? "taken" : ""}`,
      {
        "data-action": action,
        title: cost ? `${action}\n${costText(cost)}` : action,
        onclick() {
          isTyping = false;
          options.onChoose?.(action);
        },
      },
      h("bdi", {}, label),
      chance(choices, probability),
      action === choices.oracle && oracleMark(),
    );
  }

  function activate(group) {
    if (!group.labels) return options.onChoose?.(group.name);
    opened = group;
    isTyping = true;
    render();
    panel.querySelector("input").focus({ preventScroll: true });
  }

  function groupRow(group, index) {
    const labels = group.labels ?? [];
    const marked = ([label]) => [taken, choices.oracle].includes(actionText(group, label));
    const room = BEST_LABELS - labels.filter(marked).length;
    const spare = labels.filter(
      (entry) => !marked(entry) && (entry[1] >= 0.01 || labels.length <= BEST_LABELS),
    );
    const best = labels.filter((entry) => marked(entry) || spare.slice(0, room).includes(entry));
    const more = labels.length - best.length;
    const moreText = !more ? "other…" : best.length ? `+${more}` : `${more} label${more > 1 ? "s" : ""}`;
    const isTaken = taken?.split("(")[0] === group.name;
    // The row that is taken shows what its own label costs; any other, what its best label would.
    const cost = (isTaken && costOf(group, taken.slice(group.name.length + 1, -1))) || group.costs?.[0];
    const hint = group.labels ? "Choose a label" : "Take this action";
    const isRoomy = choices.groups.length <= 4 && (Boolean(group.labels) || cost?.says.length > 50);
    const says =
      Boolean(cost?.says) &&
      h(`span.gives-up.${isRoomy ? "below" : ""}`, { title: costText(cost) }, cost.says);
    const row = h(
      `.choice.${sideOf(group.name)}.${isTaken ? "taken" : ""}`,
      { "data-transition": group.name },
      h("span.pointer", { title: isTaken && "The next step takes this action" }, isTaken ? "▶" : ""),
      h(
        "button.name",
        { title: options.onChoose && `${hint} (${index + 1})`, onclick: () => activate(group) },
        group.name,
      ),
      choices.scored && h("span.bar", {}, h("i", { style: `width:${100 * (group.probability ?? 0)}%` })),
      chance(choices, group.probability),
      h(
        "span.details",
        {},
        best.map((entry) => labelButton(group, entry)),
        group.labels &&
          (more > 0 || options.freeLabels) &&
          h("button.more", { title: "All labels", onclick: () => activate(group) }, moreText),
        group.name === choices.oracle && oracleMark(),
        !isRoomy && says,
      ),
      costView(cost),
    );
    return [row, isRoomy && says];
  }

  function labelList(group) {
    const list = h(".rows.labels");
    const input = h("input", { placeholder: options.freeLabels ? "Filter, or type a new label" : "Filter" });
    input.setAttribute("aria-label", `Label for ${group.name}`);
    input.oninput = () => {
      const typed = input.value.trim();
      const same = ([label]) => label.toLowerCase() === typed.toLowerCase();
      const matches = group.labels.filter(([label]) => label.toLowerCase().includes(typed.toLowerCase()));
      matches.sort((a, b) => same(b) - same(a));
      if (options.freeLabels && typed && !matches.some(([label]) => label === typed))
        matches.push([typed, null]);
      fill(
        list,
        matches.map((entry) =>
          h("span.entry", {}, labelButton(group, entry), costView(costOf(group, entry[0]))),
        ),
      );
    };
    const close = () => {
      opened = null;
      render();
    };
    input.onkeydown = (event) => {
      if (event.key === "Enter") list.querySelector("button")?.click();
      if (event.key === "Escape") close();
      event.stopPropagation(); // Streamlit cannot tell that a field in a shadow root has the focus
    };
    input.oninput();
    list.classList.add(sideOf(group.name));
    const name = h(`b.name.${sideOf(group.name)}`, {}, group.name);
    return [h("header", {}, h("button.link", { onclick: close }, "‹ Back"), name, input), list];
  }

  function forbiddenRow([name, reason]) {
    return h(
      `.forbidden.${sideOf(name)}`,
      { "data-transition": name },
      h("span.name", {}, name),
      h("span", {}, reason),
    );
  }

  function render() {
    if (!choices)
      return fill(
        panel,
        h("header", {}, h("b", {}, "Next action")),
        h(".rows", {}, h(".empty", {}, waitingText)),
      );
    if (opened) return fill(panel, labelList(opened));
    const toggle = () => {
      showForbidden = !showForbidden;
      render();
      panel.querySelector(".link")?.focus({ preventScroll: true });
    };
    const hasCosts = !showForbidden && choices.groups.some((group) => group.costs);
    fill(
      panel,
      h(
        "header",
        {},
        h("b", {}, showForbidden ? "Not allowed" : "Next action"),
        choices.forbidden.length > 0 &&
          h(
            "button.link",
            { onclick: toggle },
            showForbidden ? "‹ Back" : `${choices.forbidden.length} not allowed, and why`,
          ),
        hasCosts && h("span.aside", { title: "How many gold arcs the action puts out of reach" }, "cost"),
      ),
      h(".rows", {}, showForbidden ? choices.forbidden.map(forbiddenRow) : choices.groups.map(groupRow)),
    );
  }

  return {
    /** `instead` is the text for a step without choices. News of the same step spares a half-typed label. */
    show(stepChoices, takenAction, instead, isSameStep) {
      [choices, taken, waitingText] = [stepChoices, takenAction, instead];
      if (opened && isTyping && isSameStep && choices) return;
      opened = null;
      render();
    },
    press(number) {
      if (choices?.groups[number - 1]) activate(choices.groups[number - 1]);
    },
  };
}
