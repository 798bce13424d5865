"""Time the debugger in Chromium: the first drawing, and one step on sentences of three lengths.

Usage: python -m benchmarks.stepping
"""

import shutil
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import sync_playwright

from synsem import formats
from synsem.sentence import Predicate, Sentence
from tests.browser.conftest import Server

LENGTHS = (15, 90, 2000)

# Thirty presses at key-repeat speed. Each is timed from the key to the end of the frame's painting.
PRESS = """async () => {
  const times = [];
  for (let press = 0; press < 30; press++) {
    await new Promise((resume) => setTimeout(() => requestAnimationFrame(resume), 20));
    const start = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
    await new Promise((painted) => scheduler.postTask(painted, { priority: "user-blocking" }));
    times.push(performance.now() - start);
  }
  return times;
}"""


def chain(length: int) -> Sentence:
    """Each word heads the next, and every fourth is a predicate."""
    predicates = tuple(Predicate(word, "go.01", ((word + 1, "ARG1"),)) for word in range(1, length, 4))
    sentence = Sentence.from_words(f"word{number}" for number in range(length))
    return replace(sentence, heads=tuple(range(length)), labels=("conj",) * length, predicates=predicates)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        corpus = Path(folder, "chains.conllu")
        formats.write(map(chain, LENGTHS), corpus)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        server = Server(Path(folder, "data"), corpus)

        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def browser_cpu_seconds() -> float:
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        def seconds_to_open(query: str) -> float:
            start = time.perf_counter()
            page.goto(f"{server.url}/?{query}")
            page.wait_for_selector(".stepper[data-step]")
            return time.perf_counter() - start

        try:
            print(f"Figure 3, first visit to a new server: {seconds_to_open('corpus=figure1'):.2f} s")
            seconds_to_open("corpus=figure1&follow=model")  # waits until the model has loaded
            for number, length in enumerate(LENGTHS, 1):
                opening = seconds_to_open(f"corpus=chains&sentence={number}")
                page.wait_for_timeout(1000)
                before = browser_cpu_seconds()
                times = page.evaluate(PRESS)
                cpu_ms = 1000 * (browser_cpu_seconds() - before) / len(times)
                landed = page.locator(".stepper").get_attribute("data-step")
                print(
                    f"{length:>5} words: opens in {opening:.2f} s; {landed} of 30 presses landed; "
                    f"a step takes {statistics.median(times):.1f} ms (median), {max(times):.1f} ms (worst), "
                    f"{cpu_ms:.1f} ms of the page's CPU time (mean)"
                )
        finally:
            server.kill()


if __name__ == "__main__":
    main()
