"""Time import, export and the Annotate and Train pages, on ten sentences and on copies of a treebank.

Usage: python -m benchmarks.annotate_page en_ewt-up-train.conllu [COPIES...]

COPIES are 0 (for ten sentences), 1 and 10 unless given. Each time is given on the clock, and as the CPU time
of the command, or of the server and of the tab's main thread (Linux only).
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from synsem import formats
from synsem.annotation import Workspace, import_sentences
from synsem.annotation.workspace import FILE_NAME
from tests.browser.conftest import Server

FEW, COMPARED = 10, 2000  # sentences
CORPUS = "timed.conllu"
SETTLED = ".editor[data-idle=true][data-loading=false][data-polling=false]"

# From the key until the server's answer has been painted.
PRESS = """async (key) => {
  const roots = [...document.querySelectorAll("*")].map((element) => element.shadowRoot);
  const editor = roots.map((root) => root?.querySelector(".editor")).find(Boolean);
  const start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  await new Promise((answered) => new MutationObserver(() => editor.dataset.idle === "true" && answered())
    .observe(editor, { attributes: true }));
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return performance.now() - start;
}"""


def write_copies(treebank: Path, copies: int, file: Path) -> None:
    if not copies:
        formats.write(islice(formats.stream(treebank), FEW), file)
        return
    with file.open("wb") as output:
        for copy in range(copies):
            with treebank.open("rb") as source:
                output.writelines(line.replace(b"# sent_id = ", b"# sent_id = %d-" % copy) for line in source)


def time_command(*arguments: str | Path) -> None:
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "synsem", *arguments], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{arguments[0]} failed"
    clock, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"  synsem {arguments[0]}: {clock:.2f} s (CPU {cpu:.2f} s), {usage.ru_maxrss / 1024:.0f} MiB")


def time_pages(page: Page, server: Server) -> None:
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_ms() -> tuple[float, float]:
        metrics = {it["name"]: it["value"] for it in tools.send("Performance.getMetrics")["metrics"]}
        return 1000 * server.cpu_seconds(), 1000 * metrics["TaskDuration"]

    def timed(action: Callable[[], float]) -> list[float]:
        before, clock = cpu_ms(), action()
        return [clock, *(after - start for start, after in zip(before, cpu_ms()))]

    def report(name: str, *times: list[float]) -> None:
        clock, in_server, in_tab = (statistics.median(column) for column in zip(*times))
        print(f"  {name}: {clock:.0f} ms (CPU: server {in_server:.0f} ms, tab {in_tab:.0f} ms)", flush=True)

    def until(selector: str, action: Callable[[], object]) -> list[float]:
        def wait() -> float:
            start = time.perf_counter()
            action()
            page.wait_for_selector(selector)
            return 1000 * (time.perf_counter() - start)

        return timed(wait)

    def visit(place: str) -> list[float]:
        return until(".canvas .word", lambda: page.goto(f"{server.url}/Annotate?sentence=1&{place}"))

    def press(key: str) -> list[float]:
        page.wait_for_selector(SETTLED)
        return timed(lambda: page.evaluate(PRESS, key))

    report("First sentence, on a new server", visit("corpus=timed"))
    report("Next sentence", *(press("n") for _ in range(FEW - 1)))
    report("Export panel", until("text=will be written", page.get_by_role("button", name="Export").click))
    visit("corpus=timed&search=unheard-of")
    report("An edit while a search finds nothing", *(press("k") for _ in range(9)))
    report("Compare", until("text=Sentences compared", page.get_by_text("Compare", exact=True).click))
    report("Train page", until("text=with checked", page.get_by_role("link", name="Train").click))
    visit("corpus=drafts")
    # Deleting the first word's head makes the model find another.
    report("A correction, 25 words", *((press("Delete"), press("n"))[0] for _ in range(20)))


def main() -> None:
    treebank, sizes = Path(sys.argv[1]), [int(copies) for copies in sys.argv[2:] or (0, 1, 10)]
    titles = {
        copies: f"Copies of the treebank: {copies}" if copies else f"{FEW} sentences" for copies in sizes
    }
    with tempfile.TemporaryDirectory() as scratch:
        folders = {copies: Path(scratch, str(copies)) for copies in sizes}
        for copies, folder in folders.items():  # first, since a child's peak memory starts from its parent's
            print(titles[copies], flush=True)
            folder.mkdir()
            write_copies(treebank, copies, folder / CORPUS)
            time_command("import", folder / CORPUS, "--as", "gold", "--workspace", folder / FILE_NAME)
            time_command("export", "-o", folder / "gold.conllu", "--workspace", folder / FILE_NAME)
        drafts = list(islice((sentence for sentence in formats.stream(treebank) if len(sentence) == 25), 20))
        for copies, folder in folders.items():
            print(titles[copies], flush=True)
            workspace, colleagues = (
                Workspace(folder / FILE_NAME),
                islice(formats.stream(folder / CORPUS), COMPARED),
            )
            import_sentences(workspace, "timed", colleagues, annotator="ann", gold=True)
            import_sentences(workspace, "drafts", drafts)
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.set_default_timeout(600_000)
                server = Server(folder)
                try:
                    time_pages(page, server)
                finally:
                    server.kill()


if __name__ == "__main__":
    main()
