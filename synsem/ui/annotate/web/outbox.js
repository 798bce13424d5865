// Requests go to the server one at a time, in order, and again until they are answered.
// Edits that are not saved yet are kept in the tab's storage, so they also outlive a reload.

const RESEND_MS = 2000;
const RESEND_WHILE_LOADING_MS = 700;
const SLOW_AFTER_ATTEMPTS = 3;
const STORAGE_KEY = "synsem-unsaved-edits";
const SEEN = { number: 0, revision: 2, words: 3 }; // places in an edit's `seen`

/** `send(request)` reaches the server; `onChange()` is called whenever `unsaved` or `failure` may differ. */
function openOutbox(send, onChange) {
  const waiting = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]");
  const edits = () => waiting.filter((request) => request.seen);
  const outbox = { failure: null, post, receive, discard, resend, destroy };
  let timer,
    unanswered = 0;

  function changed() {
    outbox.unsaved = edits().length;
    outbox.isIdle = !waiting.length;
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
    timer = setTimeout(resend, RESEND_MS);
  }

  function post(request) {
    const id = crypto.getRandomValues(new BigUint64Array(2)).join("-");
    waiting.push({ ...request, id });
    if (waiting.length === 1) resend();
    changed();
  }

  /** Returns the request that this answer settles, if any. */
  function receive(answer, failure) {
    const request = waiting[0];
    const isOurs = request && answer.id === request.id;
    if (!isOurs || answer.retry) {
      if (isOurs || failure || !request) outbox.failure = failure ?? (isOurs ? answer.failure : null);
      if (isOurs && answer.attempt === request.attempt) {
        unanswered = 0;
        clearTimeout(timer);
        timer = setTimeout(resend, answer.failure ? RESEND_MS : RESEND_WHILE_LOADING_MS);
      }
      return null;
    }
    waiting.shift();
    // Edits that were made before this one was answered follow on from it.
    for (const later of answer.revision === undefined ? [] : edits()) {
      const same = (of) => of(later) === of(request);
      const fields = [
        (it) => it.corpus,
        (it) => it.annotator,
        (it) => it.seen[SEEN.number],
        (it) => it.seen[SEEN.revision],
      ];
      if (fields.every(same)) later.seen = later.seen.with(SEEN.revision, answer.revision);
    }
    [outbox.failure, unanswered] = [failure, 0];
    resend();
    changed();
    return request;
  }

  function discard() {
    waiting.length = unanswered = 0;
    outbox.failure = null;
    post({ kind: "poll" });
  }

  function warn(event) {
    if (outbox.unsaved) event.preventDefault();
  }

  function destroy() {
    clearTimeout(timer);
    removeEventListener("beforeunload", warn);
  }

  addEventListener("beforeunload", warn);
  Object.assign(outbox, { unsaved: waiting.length, isIdle: !waiting.length });
  timer = setTimeout(resend);
  return outbox;
}
