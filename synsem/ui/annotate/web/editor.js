// Shows the view that editor.py sends, and keeps the selection. It knows nothing of parsing.

const POLL_MS = 700;
const SELECTION_KEY = "synsem-selection"; // a reload, or a server that restarts, mounts the editor anew

function mountEditor(parent, sendToServer) {
  const element = h(".synsem.editor", { tabindex: -1 });
  const [bar, alert, heading, line] = [
    h(".toolbar"),
    h(".banner", { role: "alert" }),
    h(".heading"),
    h(".remark", { role: "status" }),
  ];
  const [sheet, broken, actions, help] = [h(".sheet"), h(".broken"), h(".actions"), h(".help-holder")];
  const [wordBox, pinBox] = [
    h("section.panel.inspector", { "aria-label": "Word" }),
    h("section.panel.pins", { "aria-label": "Pins" }),
  ];
  const bottom = h(".bottom", {}, wordBox, pinBox);
  const footer = h(".footer", {}, line, legend());
  // `word` and `row` are the selection; `from` is where an arc that is being drawn starts.
  const editor = {
    element,
    view: null,
    word: 1,
    row: "head",
    layer: "syntax",
    from: null,
    savedMark: h("span.saved"),
  };
  let [stepper, changed, polling, awaitsScores] = [null, [], null, false];
  let refused = null; // stays on the screen through the edits that were already waiting behind it

  sheet.append(heading);
  const canvas = mountCanvas(sheet, editor);
  sheet.append(broken);
  element.append(bar, alert, sheet, actions, footer, bottom, help);
  parent.append(element);
  const outbox = openOutbox(sendToServer, showState);
  editor.picker = mountPicker(element);
  editor.queue = mountQueue(bottom, editor);

  Object.assign(editor, selectionMethods(editor, canvas, select), {
    post: outbox.post,

    /** An edit names the sentence that it was made on, even if a picker has stayed open since. */
    send(edit, view = editor.view) {
      const isStillShown =
        sentenceKey(view) === sentenceKey(editor.view) &&
        view.seen[SEEN.words] === editor.view.seen?.[SEEN.words];
      const { corpus, annotator, seen } = isStillShown ? editor.view : view;
      if (seen) outbox.post({ ...edit, corpus, annotator, seen });
    },

    showHelp(isOpen) {
      fill(help, isOpen && helpView(editor));
      (help.firstChild ?? element).focus({ preventScroll: true });
    },
  });

  function select(word, row = editor.row) {
    const { view } = editor;
    if (view.words) {
      editor.word = Math.min(word, view.words.length);
      const keys = rowsOf(editor, editor.word).map((each) => each.key);
      const isAwaited = !outbox.isIdle && row.startsWith("role");
      editor.row =
        keys.includes(row) || isAwaited
          ? row
          : keys.includes("sense") && editor.layer === "roles"
            ? "sense"
            : keys[0];
      if (!(editor.row in CELLS)) editor.layer = ["head", "label"].includes(editor.row) ? "syntax" : "roles";
      sessionStorage.setItem(SELECTION_KEY, JSON.stringify([sentenceKey(view), editor.word]));
      canvas.select(editor.word, editor.row !== "sense" && editor.currentRow()?.fact);
    }
    const focused = parent.activeElement;
    fill(bar, toolbar(editor));
    fill(wordBox, view.words ? wordPanel(editor) : []);
    fill(pinBox, view.words ? pinPanel(editor) : []);
    if (focused && !focused.isConnected) element.focus({ preventScroll: true });
    const current = wordBox.querySelector('[aria-current="true"]');
    if (current) current.parentElement.scrollTop = current.offsetTop - current.parentElement.offsetTop - 60;
    showState();
  }

  function showState() {
    fill(alert, banner(editor, outbox));
    element.dataset.idle = outbox.isIdle;
    if (!editor.view) return;
    showSaved(editor.savedMark, outbox, editor.view);
    const [kind, text] = remark(editor);
    [line.dataset.kind, line.textContent, line.title] = [kind, text, text];
  }

  function showActions({ frames }, step) {
    if (!frames) return (stepper = stepper?.destroy());
    stepper ??= mountStepper(actions, {
      height: "100%",
      freeLabels: true,
      onChoose: (at, action) => editor.send({ kind: "action", step: at, action }),
      onSettle() {
        const { frames, step } = stepper;
        if (!frames.choices[step] && step < frames.steps.length - 1)
          outbox.post({ kind: "view", actions: true, step });
      },
    });
    stepper.show(frames, step ?? stepper.step);
    markChanged(actions, changed);
  }

  function show({ view, answer, failure, pageRun }) {
    const [request, before] = [outbox.receive(answer, failure), editor.view];
    clearTimeout(polling);
    // Streamlit finds its way back to a restarted server only if its last run was a fragment's: so make one.
    if (request) editor.pageRun = pageRun;
    const isBusy =
      editor.pageRun !== pageRun || !view || view.loading || (view.queue.unscored > 0 && view.hasModel);
    if (isBusy)
      polling = setTimeout(
        () => outbox.isIdle && outbox.post({ kind: "poll" }),
        view?.queue.unscored ? 0 : POLL_MS,
      );
    if (!view) return showState();

    editor.view = view;
    const hasMoved = !before || sentenceKey(before) !== sentenceKey(view);
    if (hasMoved) {
      const [sentence, word] = JSON.parse(sessionStorage.getItem(SELECTION_KEY) ?? "[]");
      Object.assign(editor, {
        word: sentence === sentenceKey(view) ? word : 1,
        from: null,
        message: null,
        newRole: null,
      });
      changed = [];
    } else if (request?.seen) {
      changed = changedFacts(before, view);
    }
    if (request && request.kind !== "poll") {
      editor.message = refused ?? messageOn(request, answer, changed, hasMoved);
      if (answer.refusal) refused = editor.message;
    }
    if (outbox.isIdle) refused = null;
    // Once every sentence is scored, go to the least sure, unless the annotator has started on something else.
    if (request && request.kind !== "poll")
      awaitsScores = request.kind === "queue" && view.queue.unscored > 0;
    if (awaitsScores && !view.queue.unscored && outbox.isIdle) outbox.post({ kind: "first" });

    Object.assign(element.dataset, {
      sentence: view.number,
      revision: view.seen?.[SEEN.revision] ?? "",
      loading: view.loading,
      polling: Boolean(isBusy),
    });
    [sheet.hidden, bottom.hidden, actions.hidden] = [
      Boolean(view.frames),
      Boolean(view.frames),
      !view.frames,
    ];
    [broken.hidden, heading.hidden] = [!view.broken, Boolean(view.broken)];
    fill(broken, view.broken ? brokenPanel(view.broken) : []);
    fill(heading, h("bdi", { title: view.text }, view.text), h("span.aside", { title: view.id }, view.id));
    canvas.show(view.svg ?? "", changed);
    showActions(
      view,
      hasMoved ? 0 : request?.kind === "action" && !answer.refusal ? request.step + 1 : undefined,
    );
    editor.queue.show(view, outbox.isIdle);
    select(editor.word);
    if (hasMoved) canvas.reveal(editor.word);
    if (request?.seen && outbox.isIdle) {
      if (!editor.picker.isOpen() && !hasMoved) editor.afterEdit?.();
      editor.afterEdit = null;
    }
  }

  const onKey = (event) => handleKey(editor, event);
  document.addEventListener("keydown", onKey, true);

  function destroy() {
    document.removeEventListener("keydown", onKey, true);
    clearTimeout(polling);
    for (const part of [outbox, canvas, stepper]) part?.destroy();
    element.remove();
  }

  return { show, destroy };
}

function sentenceKey({ corpus, annotator, number, part }) {
  return JSON.stringify([corpus, annotator, number, part]);
}

function changedFacts(before, after) {
  if (before.words?.length !== after.words?.length) return [];
  const key = ({ kind, head, dependent, label }) => `${kind} ${head} ${dependent} ${label}`;
  const old = new Set(before.facts.map(key));
  return after.facts.filter((fact) => !old.has(key(fact)));
}

function messageOn(request, { refusal, released = [], conflict }, changed, hasMoved) {
  if (refusal) return ["wrong", `Not done: ${refusal}.`];
  if (["accept", "next"].includes(request.kind) && !hasMoved && !conflict)
    return ["notice", "That was the last sentence in the queue."];
  const followed = ["pin", "action"].includes(request.kind)
    ? changed.filter((fact) => fact.origin === "model").length
    : 0;
  const parts = [
    released.length > 0 &&
      `Released ${released.slice(0, 3).join(", ")}${released.length > 3 ? ` and ${released.length - 3} more` : ""}.`,
    followed > 0 && `The model changed ${followed} more.`,
  ].filter(Boolean);
  return parts.length ? ["notice", parts.join(" ")] : null;
}

// Streamlit calls this again whenever the data or the theme changes. After a restart of the server it loads
// the script anew too, so the editor is kept on its element: a second one would make every edit twice.
export default function (component) {
  const { parentElement } = component;
  const link = (parentElement.synsemLink ??= {});
  link.component = component;
  link.editor ??= mountEditor(parentElement, (request) => link.component.setStateValue("request", request));
  link.editor.show(JSON.parse(component.data[0]));
  return () => {
    link.editor?.destroy();
    link.editor = null;
  };
}
