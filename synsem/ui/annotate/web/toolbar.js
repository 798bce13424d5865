// The bar above the diagram.

const EDITOR_ICONS = {
  undo: "M12.5 8c-2.65 0-5.05.99-6.9 2.6L2 7v9h9l-3.62-3.62A7.95 7.95 0 0 1 12.5 10.5c3.54 0 6.55 2.31 7.6 5.5l2.37-.78C21.08 11.03 17.15 8 12.5 8z",
  redo: "M18.4 10.6A10.46 10.46 0 0 0 11.5 8c-4.65 0-8.58 3.03-9.96 7.22L3.9 16a8 8 0 0 1 7.6-5.5c1.95 0 3.73.72 5.12 1.88L13 16h9V7z",
  locked: "M17 9V7A5 5 0 0 0 7 7v2H5v12h14V9zM9 7a3 3 0 0 1 6 0v2H9z",
  unlocked: "M17 9H9V7a3 3 0 0 1 5.8-1h2.1A5 5 0 0 0 7 7v2H5v12h14V9zm0 10H7v-8h10z",
};

function icon(name) {
  const holder = h("span.glyph");
  holder.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${EDITOR_ICONS[name] ?? ICONS[name]}"/></svg>`;
  return holder;
}

function toolbar(editor) {
  const { view } = editor;
  const button = (style, name, content, attributes) =>
    commandButton(editor, style, name, content, attributes);
  const status = view.status ?? "broken";

  function layerControl(layer) {
    const isLocked = view.lockedLayers?.includes(layer);
    const name = layer === "syntax" ? "Syntax" : "Roles";
    const lock = `${isLocked ? "Unlock" : "Lock"} the ${layer}`;
    return h(
      `span.segment.${layer === "syntax" ? "syntax" : "role"}`,
      { "data-on": layer === editor.layer },
      h(
        "button",
        {
          title: `Draw ${layer} (v)`,
          "aria-pressed": `${layer === editor.layer}`,
          onclick: () => editor.setLayer(layer),
        },
        name,
      ),
      h(
        "button.lock",
        {
          title: `${lock} against the model (K)`,
          "aria-label": lock,
          "data-locked": isLocked,
          onclick: () => editor.send({ kind: "lock", layer }),
        },
        icon(isLocked ? "locked" : "unlocked"),
      ),
    );
  }

  const mode = (name, isOn) =>
    h(
      "span.segment",
      { "data-on": isOn },
      h(
        "button",
        {
          "aria-pressed": `${isOn}`,
          title: "Arcs or actions (g)",
          onclick: () => isOn || runCommand(editor, "switchView"),
        },
        name,
      ),
    );
  const part = view.parts > 1 ? `, part ${view.part + 1} of ${view.parts}` : "";
  return [
    button("icon", "previous", icon("back")),
    button("position", "goTo", [
      h("b", {}, `${view.number}`),
      ` / ${view.total.toLocaleString("en")}${part}`,
    ]),
    button("icon", "next", icon("forward")),
    h(`span.status.${statusClass(status)}`, {}, status),
    h("span.spacer"),
    h(".segments", {}, mode("Arcs", !view.showsActions), mode("Actions", view.showsActions)),
    h(".segments", {}, view.layers.toReversed().map(layerControl)),
    button("switch", "switchDecoding", [h("i"), "Re-decode"], {
      role: "switch",
      "aria-checked": `${view.redecodes}`,
    }),
    button("icon", "undo", icon("undo"), { disabled: !view.canUndo }),
    button("icon", "redo", icon("redo"), { disabled: !view.canRedo }),
    button("icon", "help", "?"),
    h("span.spacer"),
    editor.savedMark,
    button("plain", "flag", "Flag", { disabled: status === "broken" }),
    button("primary", "accept", "Accept", { disabled: status === "broken" || view.problems.length > 0 }),
  ];
}
