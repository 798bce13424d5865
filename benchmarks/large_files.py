"""Time the commands that need no model, and four pages, on ten sentences and on ten copies of a treebank.

Usage: python -m benchmarks.large_files commands|pages TREEBANK [NAME...]

NAME picks the commands or pages whose names contain it. Linux only: it reads the server's figures in /proc.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from synsem import formats

COPIES, FEW = 10, 10
COMMANDS = {
    "convert": "convert {file} --to conll09",
    "eval": "eval {file} {file}",
    "oracle": "oracle {file}",
    "draw the first": "draw {file}",
    "draw the last": "draw {file} --sentence {last}",
    "trace the last": "trace {file} --oracle --sentence {last}",
}
DONE = "body:not(:has([data-testid=stProgress]))"
# An address, and what has appeared at each stage of its loading.
PAGES = {
    "Debugger": ("/", {"first sentence": ".stepper[data-step]", "all checked": DONE}),
    "Debugger, last": ("/?sentence={last}", {"sentence": ".stepper[data-step]"}),
    "Oracle": (
        "/Oracle",
        {"first figures": "[data-testid=stMetric]", "all": DONE},
    ),
    "Errors": ("/Errors", {"first figures": ".story"}),
    "Learn": ("/Learn?view=make&corpus={name}", {"sentences for a set": "text=/^Add all/"}),
}


def inputs(treebank: Path, folder: Path) -> Iterator[tuple[Path, int]]:
    """Each file, with its number of sentences."""
    small, large = folder / "small.conllu", folder / "large.conllu"
    formats.write(islice(formats.stream(treebank), FEW), small)
    yield small, FEW
    with large.open("wb") as file:
        for _ in range(COPIES):
            with treebank.open("rb") as source:
                shutil.copyfileobj(source, file)
    yield large, COPIES * sum(1 for _ in formats.stream(treebank))


def report(name: str, wall: float, cpu: float, peak_kb: int) -> None:
    print(f"  {name:<36}{wall:8.2f} s {cpu:8.2f} CPU s {peak_kb / 1024:7.0f} MiB", flush=True)


def time_commands(file: Path, last: int, is_wanted: Callable[[str], bool]) -> None:
    for name in filter(is_wanted, COMMANDS):
        arguments = [part.format(file=file, last=last) for part in COMMANDS[name].split()]
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "synsem", *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, f"{name} failed"
        report(name, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)


def time_pages(file: Path, last: int, is_wanted: Callable[[str], bool]) -> None:
    """Each page is the first that its server is asked for, so it pays for imports and for the model."""
    from playwright.sync_api import sync_playwright

    from tests.browser.conftest import Server

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in filter(is_wanted, PAGES):
            address, stages = PAGES[name]
            page, server = browser.new_page(), Server(file.parent / "data", file)
            try:
                start, before = time.perf_counter(), server.cpu_seconds()
                page.goto(server.url + address.format(last=last, name=file.stem))
                for stage, selector in stages.items():
                    page.locator(selector).first.wait_for(state="attached", timeout=0)
                    [peak] = re.findall(
                        r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text()
                    )
                    report(
                        f"{name}: {stage}",
                        time.perf_counter() - start,
                        server.cpu_seconds() - before,
                        int(peak),
                    )
            finally:
                page.close()
                server.kill()


if __name__ == "__main__":
    kind, treebank, *names = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        for path, sentences in inputs(Path(treebank), Path(scratch)):
            print(f"{sentences:,} sentences, {path.stat().st_size / 1e6:.1f} MB", flush=True)
            timer = {"commands": time_commands, "pages": time_pages}[kind]
            timer(path, sentences, lambda name: not names or any(part in name for part in names))
