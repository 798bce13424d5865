"""Time the Annotate page in Chromium: the first sentence, moving on, and redrawing a correction.

Usage: python -m benchmarks.annotate_page en_ewt-up-train.conllu

Each time is given on the clock, and as the CPU time of the server and of the tab's main thread (Linux only).
"""

import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import sync_playwright

from synsem import formats
from synsem.annotation import Workspace, import_sentences
from synsem.annotation.workspace import FILE_NAME
from tests.browser.conftest import Server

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


def main() -> None:
    sentences = formats.read(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        workspace = Workspace(Path(folder, FILE_NAME))
        import_sentences(workspace, "large", sentences, gold=True)
        import_sentences(workspace, "ten", sentences[:10], gold=True)
        import_sentences(workspace, "drafts", [s for s in sentences if len(s) == 25][:20])
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(120_000)
        server = Server(Path(folder))
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def cpu_ms() -> tuple[float, float]:
            ticks = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
            metrics = {
                metric["name"]: metric["value"] for metric in tools.send("Performance.getMetrics")["metrics"]
            }
            return 1000 * sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), 1000 * metrics["TaskDuration"]

        def timed(action: Callable[[], float]) -> list[float]:
            before, clock = cpu_ms(), action()
            return [clock, *(after - start for start, after in zip(before, cpu_ms()))]

        def report(name: str, times: list[list[float]]) -> None:
            clock, in_server, in_tab = (statistics.median(column) for column in zip(*times))
            print(f"{name}: {clock:.0f} ms (CPU: server {in_server:.0f} ms, tab {in_tab:.0f} ms)", flush=True)

        def visit(corpus: str) -> float:
            start = time.perf_counter()
            page.goto(f"{server.url}/Annotate?corpus={corpus}&sentence=1")
            page.wait_for_selector(".canvas .word")
            return 1000 * (time.perf_counter() - start)

        def press(key: str) -> list[float]:
            page.wait_for_selector(".editor[data-idle=true][data-loading=false]")
            return timed(lambda: page.evaluate(PRESS, key))

        try:
            report("First sentence, on a new server", [timed(lambda: visit("large"))])
            for corpus in ("large", "ten"):
                visit(corpus)
                report(f"Next sentence, {corpus}", [press("n") for _ in range(9)])
            visit("drafts")
            times = []
            for _ in range(20):
                times.append(press("Delete"))  # the first word's head, so that the model finds another
                press("n")
            report("A correction, 25 words", times)
        finally:
            server.kill()


if __name__ == "__main__":
    main()
