"""The class of classroom.py without its browsers: python benchmarks/classroom_sockets.py

Each student is a session that sends what the page would send, so the times leave out drawing, and the
server does not share the machine with thirty browsers.
"""

import asyncio
import json
import os
import random
import sys
import time

from classroom import LESSON, PATIENCE_MS, cpu_seconds, report, right_derivation, serving
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from synsem.teaching import Task
from synsem.teaching.lesson import lessons

STUDENTS, MEAN_PAUSE = 30, 3


class Student:
    def __init__(self, socket: ClientConnection, query: str) -> None:
        self.socket, self.query = socket, query
        self.page, self.component, self.fragment, self.data = "", "", "", {}

    async def send(self, event: dict | None = None) -> None:
        """Load the page or make a move, and wait until the server has finished answering."""
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = "Learn", self.query
        if event:
            request.rerun_script.fragment_id = self.fragment
            request.rerun_script.page_script_hash = self.page
            request.rerun_script.widget_states.widgets.add(id=self.component, json_value="{}")
            widget = request.rerun_script.widget_states.widgets.add()
            widget.id = _make_trigger_id(self.component, "events")
            widget.json_trigger_value = json.dumps([{"event": "event", "value": event}])
        await self.socket.send(request.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv(decode=False))
            self.page = reply.navigation.page_script_hash or self.page
            component = reply.delta.new_element.bidi_component
            if component.component_name == "synsem_tutor":
                self.component, self.fragment = component.id, reply.delta.fragment_id
                [self.data] = json.loads(component.json)
            if reply.HasField("script_finished") and reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN:
                return

    async def play(self, plan: list[str], chance: random.Random, times: list[float]) -> bool:
        """Whether every answer held this student's actions and no others."""
        for step, action in enumerate(plan):
            await asyncio.sleep(MEAN_PAUSE * chance.uniform(1 / 3, 5 / 3))
            start = time.perf_counter()
            await self.send({"kind": "action", "value": action, "step": step})
            times.append(1000 * (time.perf_counter() - start))
            if [each["action"] for each in json.loads(self.data["frames"])["steps"][1:]] != plan[: step + 1]:
                return False
        return True


async def hold_class(url: str, pid: int) -> int:
    async def seat(query: str) -> Student:
        student = Student(await connect(f"ws{url.removeprefix('http')}/_stcore/stream", proxy=None), query)
        await student.send()
        return student

    first = await seat("lesson=network")  # as in a class, the model is loaded before the exercises
    while "<table" not in first.data["figures"][0]:
        await asyncio.sleep(2)
        await first.send()
    chance, exercises = random.Random(1), lessons()[0][LESSON].practice
    assert exercises
    numbers = [1 + place % len(exercises.exercises) for place in range(STUDENTS)]
    plans = [right_derivation(Task.of(exercises, number), chance) for number in numbers]
    students = [await seat(f"view=exercises&set={LESSON}&exercise={number}") for number in numbers]
    times: list[float] = []
    load, cpu, start = os.getloadavg()[0], cpu_seconds(pid), time.monotonic()
    own = sum(await asyncio.gather(*(each.play(plan, chance, times) for each, plan in zip(students, plans))))
    report(sorted(times), time.monotonic() - start, cpu_seconds(pid) - cpu, load)
    print(f"students who saw exactly their own actions throughout: {own} of {STUDENTS}")
    return own


if __name__ == "__main__":
    with serving(None) as server:
        sys.exit(asyncio.run(asyncio.wait_for(hold_class(*server), 2 * PATIENCE_MS / 1000)) != STUDENTS)
