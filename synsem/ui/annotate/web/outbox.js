// Requests go to the server one at a time, in order, and again until they are answered.
// Edits that are not saved yet are kept in the tab's storage, so they also outlive a reload.

// A run that starts at once discards the last one's answer. So the wait is longer than the server's for a
// locked file, and grows until even a slow server's answer gets through.
const RESEND_MS = 3000;
const LONGEST_RESEND_MS = 12000;
const RESEND_WHILE_LOADING_MS = 700;
const SLOW_AFTER_ATTEMPTS = 2;
const STORAGE_KEY = "synsem-unsaved-edits";
const REMINDER_ID = "synsem-reminder";
const SEEN = { number: 0, revision: 2, words: 3 }; // places in an edit's `seen`

function storedEdits() {
  return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]");
}

/** `send(request)` reaches the server; `onChange()` is called whenever `unsaved` or `failure` may differ. */
function openOutbox(send, onChange) {
  const waiting = storedEdits();
  const edits = () => waiting.filter((request) => request.seen);
  const outbox = { waiting, unsaved: waiting.length, failure: null, post, receive, discard, destroy };
  let timer = setTimeout(resend);
  let unanswered = 0;

  function changed() {
    outbox.unsaved = edits().length;
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(edits()));
    onChange();
  }

  function resend() {
    clearTimeout(timer);
    if (!waiting.length) return;
    if (++unanswered > SLOW_AFTER_ATTEMPTS) {
      outbox.failure ??= "the server does not answer";
      onChange();
    }
    waiting[0].attempt = Date.now();
    send({ ...waiting[0] });
    timer = setTimeout(resend, Math.min(RESEND_MS * Math.max(unanswered - 1, 1), LONGEST_RESEND_MS));
  }

  function post(request) {
    const id = crypto.getRandomValues(new BigUint64Array(2)).join("-");
    waiting.push({ ...request, id });
    if (waiting.length === 1) resend();
    changed();
  }

  /** Returns the request that this answer settles, if any. `shown` is the view that is on the screen. */
  function receive(answer, failure, shown) {
    const request = waiting[0];
    const isOurs = request && answer.id === request.id;
    if (!isOurs || answer.retry) {
      if (isOurs || failure || !request) outbox.failure = failure ?? (isOurs ? answer.failure : null);
      if (failure || (isOurs && answer.attempt === request.attempt)) {
        unanswered = 0;
        clearTimeout(timer);
        timer = setTimeout(resend, outbox.failure ? RESEND_MS : RESEND_WHILE_LOADING_MS);
      }
      return null;
    }
    waiting.shift();
    // Edits on the same picture follow on from this one, whether they are waiting or still to be made.
    for (const later of answer.revision === undefined ? [] : [...waiting, shown]) {
      if (later?.seen && revisionKey(later) === revisionKey(request))
        later.seen = later.seen.with(SEEN.revision, answer.revision);
    }
    [outbox.failure, unanswered] = [failure, 0];
    resend();
    changed();
    return request;
  }

  function discard() {
    waiting.length = unanswered = 0;
    outbox.failure = null;
    post({ kind: "poll", changesOnly: [] });
  }

  function destroy() {
    clearTimeout(timer);
    if (outbox.unsaved) document.body.append(reminder(outbox.unsaved));
  }

  document.getElementById(REMINDER_ID)?.remove();
  return outbox;
}

function revisionKey({ corpus, annotator, seen }) {
  return JSON.stringify([corpus, annotator, seen[SEEN.number], seen[SEEN.revision]]);
}

/** For someone who leaves the editor before the server has answered. The editor's styles have gone with it. */
function reminder(unsaved) {
  const style = `position: fixed; z-index: 1000000; bottom: 16px; left: 50%; translate: -50%; padding: 10px 16px;
    border: 0; border-radius: 8px; background: #c72c3b; color: white; font: 600 15px sans-serif`;
  return h(
    "button",
    { id: REMINDER_ID, role: "alert", style, onclick: (event) => event.target.remove() },
    `${counted(unsaved, "edit")} may not be saved yet. Go back to correcting in this tab to finish saving.`,
  );
}

function counted(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
