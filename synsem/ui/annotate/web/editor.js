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
  const editor = {
    element,
    view: null,
    word: 1, // with `row`, the selection
    row: "head",
    layer: "syntax",
    from: null, // where an arc that is being drawn starts
    news: 0, // counts the pictures that held more than the person's own change
    refusals: [],
    savedMark: h("span.saved"),
  };
  let [stepper, changed, polling, awaitsScores] = [null, [], null, false];

  sheet.append(heading);
  const canvas = mountCanvas(sheet, editor);
  sheet.append(broken);
  element.append(bar, alert, sheet, actions, footer, bottom, help);
  parent.append(element);
  const outbox = openOutbox(sendToServer, showState);
  const typeAhead = openTypeAhead(editor, outbox, showState);
  const isIdle = () => !outbox.waiting.length;
  const poll = () => isIdle() && editor.post({ kind: "poll" });

  Object.assign(editor, selectionMethods(editor, canvas, select), {
    typeAhead,
    picker: mountPicker(element),
    queue: mountQueue(bottom, editor),
    post: (request) => outbox.post({ ...request, changesOnly: changesOnly(request, editor.view ?? {}) }),

    /** An edit names the sentence that it was made on, even if a picker has stayed open since. */
    send(edit, view = editor.view) {
      const isStillShown =
        sentenceKey(view) === sentenceKey(editor.view) &&
        view.seen?.[SEEN.words] === editor.view.seen?.[SEEN.words];
      const { corpus, annotator, seen } = isStillShown ? editor.view : view;
      if (seen) editor.post({ ...edit, corpus, annotator, seen });
    },

    say(kind, text) {
      editor.message = [kind, text];
      showState();
    },

    dismiss() {
      editor.refusals = [];
      editor.cancelArc();
      showState();
    },

    discard() {
      typeAhead.held.length = 0;
      outbox.discard();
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
      const isAwaited = !isIdle() && row.startsWith("role");
      const usual = keys.includes("sense") && editor.layer === "roles" ? "sense" : keys[0];
      editor.row = keys.includes(row) || isAwaited ? row : usual;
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
    const heldKeys = typeAhead.held.length;
    const notice = h("", {}, banner(editor, outbox, heldKeys));
    if (notice.textContent !== alert.textContent) fill(alert, [...notice.childNodes]);
    element.dataset.idle = isIdle() && !heldKeys;
    element.toggleAttribute("data-holding", heldKeys > 0);
    if (!editor.view) return;
    showSaved(editor, outbox, heldKeys);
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
          editor.post({ kind: "view", actions: true, step, forChoices: true });
      },
    });
    stepper.show(frames, step ?? stepper.step);
    markChanged(actions, changed);
  }

  function show({ view, answer, failure, pageRun }) {
    const request = outbox.receive(answer, failure, editor.view);
    const refusal = request && refusalOf(request, answer, editor.view);
    if (refusal) editor.refusals.push(refusal);
    // Streamlit finds its way back to a restarted server only if its last run was a fragment's: so make one.
    if (request) editor.pageRun = pageRun;
    // A request that was sent again before its answer came is run with the address that the page had then.
    const isStale = view && editor.view && request?.kind !== "poll" && !isAtAddress(view.address);
    const isBusy = !view || isStale || editor.pageRun !== pageRun || view.loading;
    const isScoring = view?.hasModel && view.queue.unscored > 0;
    clearTimeout(polling);
    if (isBusy || isScoring) polling = setTimeout(poll, isStale || isScoring ? 0 : POLL_MS);
    element.dataset.polling = Boolean(isBusy || isScoring);
    if (!view || isStale) return showState();
    showView(view, request, refusal ? {} : answer);
    typeAhead.release();
  }

  function showView(view, request, answer) {
    const before = editor.view;
    const hasMoved = !before || sentenceKey(before) !== sentenceKey(view);
    editor.view = view;
    if (hasMoved) {
      const [sentence, word] = JSON.parse(sessionStorage.getItem(SELECTION_KEY) ?? "[]");
      const isSame = sentence === sentenceKey(view);
      Object.assign(editor, { word: isSame ? word : 1, from: null, message: null, newRole: null });
    }
    const isOtherDesk = before?.corpus !== view.corpus || before?.annotator !== view.annotator;
    if (isOtherDesk && typeAhead.held.splice(0).length)
      editor.refusals.push("Not done: the last keys, which were meant for the sentence that you left.");
    // Or the keys would go on into the box in which the corpus or the annotator was chosen.
    if (isOtherDesk && !document.activeElement.closest("[role=dialog]")) element.focus({ preventScroll: true });
    const differing = hasMoved ? [] : changedFacts(before, view);
    if (hasMoved || differing.some(isByModel)) editor.news++;
    if (hasMoved || request?.seen) changed = before?.words?.length === view.words?.length ? differing : [];
    if (request && request.kind !== "poll") {
      editor.message = messageOn(request, answer, changed, hasMoved, view);
      awaitsScores = request.kind === "queue" && view.queue.unscored > 0;
    }
    // Once every sentence is scored, go to the least sure, unless the annotator has started on something else.
    if (awaitsScores && !view.queue.unscored && isIdle()) editor.post({ kind: "first" });

    Object.assign(element.dataset, {
      sentence: view.number,
      revision: view.seen?.[SEEN.revision] ?? "",
      loading: view.loading,
    });
    element.toggleAttribute("data-awaits-model", view.loading && !view.hasModel && !view.facts?.length);
    sheet.hidden = bottom.hidden = Boolean(view.frames);
    actions.hidden = !view.frames;
    [broken.hidden, heading.hidden] = [!view.broken, Boolean(view.broken)];
    fill(broken, view.broken ? brokenPanel(view.broken) : []);
    fill(heading, h("bdi", { title: view.text }, view.text), h("span.aside", { title: view.id }, view.id));
    canvas.show(view.svg ?? "", changed);
    const isChosen = request?.kind === "action" && answer.revision !== undefined;
    showActions(view, hasMoved ? 0 : isChosen ? request.step + 1 : undefined);
    editor.queue.show(view, isIdle());
    select(editor.word);
    if (hasMoved) canvas.reveal(editor.word);
    if (!outbox.unsaved) {
      if (!editor.picker.isOpen() && !hasMoved) editor.afterEdit?.();
      editor.afterEdit = null;
    }
  }

  const listening = new AbortController();
  const { signal } = listening;
  document.addEventListener("keydown", (event) => handleKey(editor, event), { capture: true, signal });
  // This stays when the editor goes, for as long as the tab holds edits.
  window.onbeforeunload = (event) => {
    if (storedEdits().length || typeAhead.held.length) event.preventDefault();
  };

  function destroy() {
    listening.abort();
    clearTimeout(polling);
    typeAhead.held.length = 0;
    for (const part of [outbox, canvas, stepper]) part?.destroy();
    element.remove();
  }

  return { show: afterAnyPress(element, show, signal), destroy };
}

function sentenceKey({ corpus, annotator, number, part }) {
  return JSON.stringify([corpus, annotator, number, part]);
}

function isAtAddress(parameters) {
  const address = new URLSearchParams(location.search);
  return Object.entries(parameters).every(([name, value]) => address.get(name) === (value && `${value}`));
}

function isByModel({ origin, label }) {
  return origin === "model" && label !== BLANK;
}

function changedFacts(before, after) {
  const key = ({ kind, head, dependent, label }) => `${kind} ${head} ${dependent} ${label}`;
  const old = new Set(before.facts?.map(key));
  return after.facts?.filter((fact) => !old.has(key(fact))) ?? [];
}
