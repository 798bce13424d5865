import json
import re
from dataclasses import replace

from playwright.sync_api import expect

import synsem
from synsem.drawing.exports import export
from synsem.folders import APP_FOLDER
from synsem.teaching import Task
from synsem.teaching.lesson import lessons
from tests.browser import actions

BIRDS = "/Learn?view=exercises&set=joint&exercise=1"  # Birds sing


def at_step(page, step):
    expect(page.locator(".stepper:not([aria-busy])")).to_have_attribute("data-step", str(step))


def click_through(page, derivation):
    for step, action in enumerate(derivation.split(), 1):
        name, _, label = action.partition("(")
        page.locator(f".choice[data-transition={name}] .name").click()
        if label:
            page.locator(f'.labels [data-action="{action}"]').click()
        at_step(page, step)


def download(page, name):
    return actions.download(page.get_by_role("button", name=name))


def upload(page, *files):
    payloads = [{"name": name, "mimeType": "application/json", "buffer": data} for name, data in files]
    page.locator("input[type=file]").last.set_input_files(payloads)


def test_lessons_step_from_their_text_and_show_the_network(page):
    page.goto("/Learn?lesson=network")
    page.get_by_role("link", name="M-REDUCE").click()
    at_step(page, 13)
    expect(page.locator(".note")).to_contain_text("Next, M-RIGHT(ARG1)")
    expect(page.locator("[data-lstm=M] .top")).to_contain_text("sold")
    expect(page.locator("[data-lstm=M] .popped text")).to_have_text(["She", "the"])
    expect(page.locator(".blanks thead th")).to_have_text(
        ["Next action", "all", "no S", "no M", "no B", "no A"]
    )
    shares = page.locator(".blanks td").evaluate_all("cells => cells.map(cell => cell.style.cssText)")
    assert any(len(set(shares[row : row + 5])) > 1 for row in range(0, len(shares), 5))


def test_a_derivation_other_than_the_oracles_gets_full_marks(page):
    # The oracle pops "Birds" from M as soon as it has its role. This student leaves it to the end.
    mine = (
        "S-SHIFT M-SHIFT S-LEFT(nsubj) S-SHIFT M-PRED M-LEFT(ARG0) M-SHIFT "
        "S-LEFT(root) S-SHIFT M-REDUCE M-REDUCE M-SHIFT"
    )
    oracles = Task.of(lessons()[0]["joint"].practice, 1).oracle.trace().actions
    assert str(oracles[6]) == "M-REDUCE" != mine.split()[6]
    page.goto(BIRDS)
    click_through(page, mine)
    expect(page.get_by_text("You: 3 of 3. Every arc is right.")).to_be_visible()
    expect(page.get_by_text(re.compile(r"The model: \d of 3"))).to_be_visible()


def test_a_losing_move_is_told_which_arc_it_lost(page, new_page):
    page.goto(BIRDS + "&level=hidden")
    at_step(page, 0)
    expect(page.locator(".arc")).to_have_count(0)
    page.keyboard.type("2")
    expect(page.locator(".note")).to_contain_text("S-REDUCE is not allowed. S is empty")
    page.keyboard.type("114nsubj\n162")  # without waiting: keys are held until the server has answered
    expect(page.locator(".note.wrong")).to_contain_text("M-REDUCE loses ARG0(sing → Birds).")

    classmate = new_page()
    classmate.goto(BIRDS)
    at_step(classmate, 0)
    page.reload()
    at_step(page, 6)
    page.keyboard.type("uhhh")
    expect(page.locator(".note")).to_contain_text("Hint 3 of 3: Take M-LEFT(ARG0).")
    at_step(page, 5)
    page.keyboard.press("Home")
    page.get_by_role("button", name="Continue from here").click()
    expect(page.locator(".stepper")).to_have_attribute("data-steps", "0")


def edit_cell(page, x, row, text):
    actions.click_cell(page.locator("[class*=st-key-edit-words]"), x, 49 + 28 * row, click_count=2)
    page.locator("#portal textarea").fill(text)
    page.keyboard.press("Enter")


def test_a_set_goes_from_teacher_to_student_and_back(page, new_page):
    page.goto("/Learn?view=make")
    page.get_by_role("combobox", name="Needs").click()
    page.get_by_role("option", name="a swap").click()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Add all 1").click()  # Mia baked and sold bread.
    expect(page.locator(".arc[data-label=nsubj]")).to_have_count(1)
    edit_cell(page, 190, 0, "subject")
    edit_cell(page, 190, 2, "and")  # without waiting for the first to be drawn
    expect(page.locator(".arc:is([data-label=subject], [data-label=and])")).to_have_count(2)
    page.get_by_role("combobox", name="Level").click()
    page.get_by_role("option", name="feedback at the end").click()
    page.get_by_text("For marking").click()
    teachers, students = download(page, "Teacher's copy"), download(page, "Students' copy")
    assert [2, 1, "subject"] in json.loads(teachers)["exercises"][0]["answer"]["dependencies"]
    assert b"answer" not in students

    student = new_page()
    student.goto("/Learn?view=exercises")
    student.get_by_role("button", name="Open a set").click()
    upload(student, ("set.json", students))
    expect(student.locator(".word[data-word='1']")).to_have_text("Mia")
    click_through(student, "S-SHIFT M-SHIFT S-LEFT(subject) S-SHIFT M-PRED M-REDUCE")
    expect(student.locator(".note.wrong, .arc.target, .arc.missing")).to_have_count(0)
    student.get_by_role("button", name="Hand in").click()
    student.get_by_label("Your name").fill("=Ada")
    answers = download(student, "Download my answers")

    page.get_by_text("Mark", exact=True).click()
    expect(page.get_by_text("The students' answers")).to_be_visible()
    upload(page, ("ada.json", answers), ("notes.txt", b"hello"))
    expect(page.get_by_text("this is not a JSON file")).to_be_visible()
    expect(page.get_by_text("Marks of 1 student, mean 10.0%")).to_be_visible()
    for name, holds in (("marks", '"\'=Ada",10.0,1,1'), ("mistakes", "lost ARG0(sold → Mia)")):
        assert holds in actions.download(page.locator(f".st-key-csv-{name} button")).decode("utf-8-sig")


def test_the_debugger_exports_its_step_and_presents(page):
    page.goto("/?step=8")
    at_step(page, 8)
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Download").click()
    expect(page.get_by_text("Step 9", exact=True)).to_be_visible()
    assert b"g_m: M-LEFT(A1)" in download(page, "Composition tree")
    page.keyboard.press("Escape")

    usual = page.locator(".narration").bounding_box()["height"]
    page.get_by_role("button", name="Present").click()
    expect(page.locator(".st-key-navigation")).to_be_hidden()
    expect(page.locator(".choices")).to_be_hidden()
    assert page.locator(".narration").bounding_box()["height"] > 1.4 * usual
    page.keyboard.press("ArrowRight")
    at_step(page, 10)
    page.keyboard.press("Escape")
    expect(page.locator(".st-key-navigation")).to_be_visible()


def test_the_exported_page_steps_offline_and_asks_for_nothing(page, tmp_path):
    [figure1] = synsem.read(APP_FOLDER / "sample_data/figure1.conll09")
    trace = synsem.oracle_trace(replace(figure1, forms=("</script><!--", "<img src=x>", *figure1.forms[2:])))
    trace = replace(trace, scores=[{action: 0.5} for action in trace.actions])
    file, requests = tmp_path / "figure3.html", []
    file.write_text(export(trace, "html"), encoding="utf-8")
    page.context.set_offline(True)
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".narration")).to_contain_text("“</script><!--” becomes the sbj of “<img src=x>”")
    expect(page.locator(".choice.taken")).to_contain_text("50%")
    page.keyboard.press("End")
    at_step(page, 32)
    assert requests == [file.as_uri()]

    page.set_content(trace._repr_html_())  # as in a notebook
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="Next step").click()
    expect(frame.locator(".stepper")).to_have_attribute("data-step", "1")
