// What the editor says: whether the work is saved, what went wrong, and what to do next.

const NOTHING_TO_LOSE = ["undo", "redo", "accept"]; // refused, these leave no correction to be made again

/** Whether the work is on disk. It says so only once the server has. */
function showSaved({ savedMark, view, refusals }, outbox, heldKeys) {
  const [state, text] = view.conflict
    ? ["failed", "In conflict"]
    : refusals.length || (outbox.failure && outbox.unsaved)
      ? ["failed", "Not saved"]
      : outbox.unsaved || heldKeys
        ? ["saving", "Saving…"]
        : view.seen?.[SEEN.revision]
          ? ["saved", "✓ Saved"]
          : ["untouched", ""];
  [savedMark.dataset.state, savedMark.textContent] = [state, text];
}

function banner(editor, outbox, heldKeys) {
  const link = (text, onclick) => h("button.link", { onclick }, text);
  if (outbox.failure) {
    const count = `${counted(outbox.unsaved, "edit")} ${outbox.unsaved === 1 ? "is" : "are"}`;
    return [
      h("span", {}, outbox.unsaved ? `${count} not saved: ${outbox.failure}` : outbox.failure),
      h("span.hint", {}, "Trying again…", heldKeys > 0 && ` ${counted(heldKeys, "key")} will follow.`),
      link("Reload", () => location.reload()),
      outbox.unsaved + heldKeys > 0 && link("Discard", editor.discard),
    ];
  }
  if (editor.view?.conflict)
    return [
      h("span", {}, "Another tab has changed this sentence. This is your own version, kept as a draft."),
      link("Keep mine", () => editor.send({ kind: "overrule" })),
      link("Show the other", () => editor.post({ kind: "go", number: editor.view.number })),
    ];
  if (!editor.refusals.length) return [];
  const more = editor.refusals.length > 1 ? ` And ${counted(editor.refusals.length - 1, "other edit")}.` : "";
  return [
    h("span", { title: editor.refusals.join("\n") }, editor.refusals[0] + more),
    link("Dismiss (Esc)", editor.dismiss),
  ];
}

/** A refused correction is announced until it is dismissed, since quick hands have moved on by then. */
function refusalOf(request, { refusal }, view) {
  if (!refusal || !request.seen || NOTHING_TO_LOSE.includes(request.kind)) return null;
  const [number, word] = [request.seen[SEEN.number], request.word ?? request.pin?.[2]];
  const form = view?.number === number && view.words?.[word - 1]?.forms;
  return `Not done, ${form ? `at “${form}” ` : ""}in sentence ${number}: ${refusal}.`;
}

function messageOn(request, { refusal, released = [], conflict }, changed, hasMoved, view) {
  if (refusal) return ["wrong", `Not done: ${refusal}.`];
  if (["accept", "next"].includes(request.kind) && !hasMoved && !conflict)
    return ["notice", "That was the last sentence in the queue."];
  const followed = ["pin", "action"].includes(request.kind) ? changed.filter(isByModel) : [];
  // In a long sentence they may be off the screen.
  const places = [...new Set(followed.map((fact) => fact.dependent))].sort((a, b) => a - b);
  const names = places.slice(0, 5).map((word) => `“${view.words[word - 1].forms}”`);
  const parts = [
    released.length > 0 &&
      `Released ${released.slice(0, 3).join(", ")}${released.length > 3 ? ` and ${released.length - 3} more` : ""}.`,
    followed.length > 0 &&
      `The model changed ${followed.length} more, at ${names.join(", ")}${places.length > 5 ? "…" : "."}`,
  ].filter(Boolean);
  return parts.length ? ["notice", parts.join(" ")] : null;
}

/** [kind, text] for the line under the diagram: the most pressing thing there is to say. */
function remark(editor) {
  const { view, from, message } = editor;
  if (from !== null) {
    const [name, end] = [
      from ? `“${view.words[from - 1].forms}”` : "the root",
      editor.layer === "roles" ? "argument" : "dependent",
    ];
    return ["info", `Choose the ${end} of ${name}: click it, or move there and press Space. Esc cancels.`];
  }
  if (message?.[0] === "wrong") return message;
  if (view.loading && !view.hasModel) return ["info", "Loading the model…"];
  const problems = view.problems?.join(" · ");
  if (problems) return ["wrong", [message?.[1], problems].filter(Boolean).join(" ")];
  if (message) return message;
  if (view.note) return ["notice", `Note: ${view.note}`];
  if (view.showsActions && view.underived)
    return ["notice", "The actions cannot build every arc of this parse. The others are kept."];
  if (view.remark) return ["notice", view.remark];
  if (view.showsActions)
    return ["info", "Step with ← and →, and choose another action: the model finishes the sentence."];
  return [
    "info",
    view.broken
      ? ""
      : "Drag from a head to its dependent, or click a label to change it. Press ? for the keys.",
  ];
}

function legend() {
  const entry = (style, text, title) => h(`span.origin.${style}`, { title }, text);
  return h(
    ".legend",
    {},
    entry("from-imported", "imported"),
    entry("from-model", "model"),
    entry("doubtful", "model, unsure"),
    entry("from-person", "you"),
    entry("changed", "just changed"),
  );
}
