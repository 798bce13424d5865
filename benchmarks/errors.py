"""Time the Errors page in Chromium, and its tables on a corpus of two million words.

Usage: python -m benchmarks.errors page|tables TREEBANK
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

import synsem
from synsem.analysis import errors
from synsem.analysis.errors.analysis import join
from synsem.analysis.errors.breakdowns import errors_in_group
from tests.browser.conftest import Server

LARGE_WORDS = 2_000_000
SHOWN = "() => ['.st-key-hits-bar', '.story'].map((it) => document.querySelector(it)?.textContent).join()"
SETTLED = f"""(before) => ({SHOWN})() !== before && document.querySelector('.story')
  && document.querySelector('[data-test-script-state=notRunning]')
  && !document.querySelector('[data-testid=stProgress]')"""


def time_page(treebank: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(300_000)
        server = Server(Path(folder), treebank.resolve())
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def clocks() -> list[float]:
            metrics = {it["name"]: it["value"] for it in tools.send("Performance.getMetrics")["metrics"]}
            return [time.perf_counter(), server.cpu_seconds(), metrics["TaskDuration"]]

        def timed(name: str, act: Callable[[], object]) -> None:
            page.wait_for_timeout(1000)
            shown, before = page.evaluate(SHOWN), clocks()
            act()
            page.wait_for_function(SETTLED, arg=shown, polling=30)
            print(f"{name:<32}", *(f"{1000 * (end - start):12.0f}" for start, end in zip(before, clocks())))

        def press(name: str) -> Callable[[], None]:
            return lambda: page.locator("button", has_text=name).last.dispatch_event("click")

        def enter(label: str, text: str) -> None:
            page.get_by_label(label, exact=True).fill(text)
            timed(f"breakpoint on {label.lower()}", lambda: page.keyboard.press("Enter"))

        def choose_corpus() -> None:
            page.get_by_role("option", name=treebank.stem).click()
            page.get_by_text("Analysing").wait_for()

        try:
            print(f"{'milliseconds':<32}", *(f"{name:>12}" for name in ("wall", "server CPU", "browser CPU")))
            timed("a sample, loading the model", lambda: page.goto(f"{server.url}/Errors?corpus=examples"))
            page.get_by_label("Gold corpus").fill(treebank.stem)
            timed("the treebank, read and analysed", choose_corpus)
            for name in (
                "Next hit",
                "Next page",
                "Confusions",
                "Roles",
                "Actions",
                "Calibration",
                "Syntactic",
            ):
                timed(name, press(name))
            timed("Breakpoints", press("Breakpoints"))
            enter("Word", "with")
            enter("Tag", "ADP")
            timed("First errors", press("First errors"))
        finally:
            server.kill()


def time_tables(treebank: Path) -> None:
    def timed(name: str, work: Callable[[], object]):
        start = time.process_time()
        result = work()
        print(f"{name:<32}{time.process_time() - start:8.2f} CPU s")
        return result

    gold, parser = synsem.read(treebank), synsem.Parser.load()
    parser.trace(["Ready"])
    one = timed("analyse", lambda: errors.analyse(gold, parser))
    timed("error_origins", lambda: errors.error_origins(one))
    copies = [_renumbered(one, copy * len(gold)) for copy in range(LARGE_WORDS // sum(map(len, gold)) + 1)]
    large = timed(f"joining {len(copies)} copies", lambda: join(copies))
    size = sum(table.memory_usage().sum() for table in (large.arcs, large.steps)) / 1e6
    print(f"{len(large.arcs):,} arcs and {len(large.steps):,} steps in {size:.0f} MB")
    timed("picking out errors and mistakes", lambda: (large.errors, large.mistakes))
    for by in ("label", "arc length", "sentence length"):
        timed(f"breakdown by {by}", partial(errors.breakdown, large, "dependency", by))
    timed("one bar's errors", lambda: errors_in_group(large, "dependency", "label", "nmod", "gold"))
    timed("confusions", lambda: errors.confusions(large, "dependency"))
    timed("calibration", lambda: errors.calibration(large.steps))
    timed("find_steps by word", lambda: errors.find_steps(large.steps, word="with"))
    timed("find_steps by action", lambda: errors.find_steps(large.steps, action="S-LEFT", wrong=True))
    timed("differences", lambda: errors.differences(large, large))
    timed("paired_bootstrap", lambda: errors.paired_bootstrap(large, large))


def _renumbered(analysis: errors.Analysis, offset: int) -> errors.Analysis:
    model = analysis.require_model()
    counts, arcs, steps, corrections = (
        table.assign(sentence=table.sentence + offset)
        for table in (analysis.counts, analysis.arcs, model.steps, model.corrections)
    )
    gold, predicted = (
        {n + offset: it for n, it in side.items()} for side in (analysis.gold, analysis.predicted)
    )
    model = replace(model, steps=steps, corrections=corrections)
    return replace(analysis, gold=gold, predicted=predicted, counts=counts, arcs=arcs, model=model)


if __name__ == "__main__":
    {"page": time_page, "tables": time_tables}[sys.argv[1]](Path(sys.argv[2]))
