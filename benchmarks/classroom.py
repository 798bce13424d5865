"""A class on one server: python benchmarks/classroom.py [--students 30]

Starts the app on 127.0.0.1 and opens one Chromium profile for each student. Each solves an exercise by a
random right derivation, pausing before every move. A move is timed in the page, from the click to the frame
that shows the answer. The browsers share the machine with the server, so its CPU time is reported as well.
Needs Linux, the dev extra, and chromium-headless-shell (from Debian, or `playwright install chromium`).
"""

import argparse
import os
import random
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from synsem.teaching import Task
from synsem.teaching.lesson import lessons
from synsem.transitions import State

LESSON = "joint"
PATIENCE_MS = 180_000

STUDENT = """([moves, pauses]) => {
  const host = [...document.querySelectorAll(".st-key-exercise-stepper *")].find((each) => each.shadowRoot);
  const find = (selector) => host.shadowRoot.querySelector(selector);
  const answer = (element) => new Promise((done) => {
    new MutationObserver(() => element.ariaBusy || requestAnimationFrame(done))
      .observe(element, { attributeFilter: ["aria-busy"] });
  });
  window.played = (async () => {
    const times = [];
    for (const [place, move] of moves.entries()) {
      await new Promise((done) => setTimeout(done, pauses[place]));
      const answered = answer(find(".stepper"));
      const start = performance.now();
      find(`.choice[data-transition="${move.split("(")[0]}"] .name`).click();
      find(`.labels [data-action="${move}"]`)?.click();
      await answered;
      times.push(performance.now() - start);
      if (find(".narration .name").textContent !== move || find(".stepper").dataset.step != place + 1) break;
    }
    return times;
  })();
}"""


@contextmanager
def serving(model: str | None) -> Iterator[tuple[str, int]]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as data:
        command = [sys.executable, "-m", "synsem", "app", "--guests", "--port", str(port)]
        settings = os.environ | {"SYNSEM_DATA": data, "STREAMLIT_SERVER_HEADLESS": "true"}
        server = subprocess.Popen(
            command + (["--model", model] if model else []), env=settings, stdout=subprocess.DEVNULL
        )
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}", server.pid
        finally:
            server.terminate()
            server.wait()


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def right_derivation(task: Task, chance: random.Random) -> list[str]:
    state = State.initial(task.question, task.system)
    while not state.is_final:
        offered = [a for each in state.allowed() for a in task.offered(state, each.transition)]
        state = state.apply(chance.choice([a for a in offered if not task.costs.of(state, a).count]))
    return [str(action) for action in state.actions]


def actions_shown(page: Page) -> list[str]:
    """What the server has kept for this browser, read by stepping through it after a reload."""
    page.reload()
    stepper = page.locator(".stepper[data-steps]")
    steps = int(stepper.get_attribute("data-steps") or 0)
    return stepper.evaluate(
        """(element, steps) => Array.from({length: steps}, () => {
          const action = element.querySelector(".narration .name").textContent;
          element.querySelector(".icon.back").click();
          return action;
        }).reverse()""",
        steps,
    )


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--students", type=int, default=30)
    arguments.add_argument("--pause", type=float, default=3, help="mean seconds before a move")
    arguments.add_argument("--model", help="a model's folder; else the bundled one")
    options = arguments.parse_args()
    chance, exercises = random.Random(1), lessons()[0][LESSON].practice
    assert exercises
    numbers = [1 + student % len(exercises.exercises) for student in range(options.students)]
    plans = [right_derivation(Task.of(exercises, number), chance) for number in numbers]

    with serving(options.model) as (url, pid), sync_playwright() as playwright:
        # The full browser builds a window for each profile, and thirty of those swamp a small machine.
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium-headless-shell"))
        pages: list[Page] = []
        for number in numbers:
            page = browser.new_context(base_url=url).new_page()
            page.set_default_timeout(PATIENCE_MS)
            if not pages:  # as in a class, the model is loaded before the exercises
                page.goto("/Learn?lesson=network")
                page.locator(".blanks table").wait_for()
            page.goto(f"/Learn?view=exercises&set={LESSON}&exercise={number}")
            page.locator(".choice").first.wait_for()
            pages.append(page)
            print(f"{len(pages)} seated", end="\r", file=sys.stderr)

        load, cpu, start = os.getloadavg()[0], cpu_seconds(pid), time.monotonic()
        for page, plan in zip(pages, plans):
            pauses = [1000 * options.pause * chance.uniform(1 / 3, 5 / 3) for _ in plan]
            page.evaluate(STUDENT, [plan, pauses])
        times = sorted(each for page in pages for each in page.evaluate("window.played"))
        cpu, seconds = cpu_seconds(pid) - cpu, time.monotonic() - start
        report(times, seconds, cpu, load)
        own = sum(actions_shown(page) == plan for page, plan in zip(pages, plans))

    print(f"students who see exactly their own actions after a reload: {own} of {len(plans)}")
    print(f"different derivations among them: {len(set(map(tuple, plans)))}")
    sys.exit(own != len(plans))


def report(times: list[float], seconds: float, cpu: float, load: float) -> None:
    median, percentile = statistics.median(times), times[round(0.95 * (len(times) - 1))]
    print(
        f"{len(times)} moves in {seconds:.0f} s, on {os.cpu_count()} cores with a load of {load:.1f} before"
    )
    print(f"a move: median {median:.0f} ms, 95% within {percentile:.0f}, worst {times[-1]:.0f}")
    print(f"server CPU: {1000 * cpu / len(times):.1f} ms a move, {cpu / seconds:.0%} of one core", flush=True)


if __name__ == "__main__":
    main()
