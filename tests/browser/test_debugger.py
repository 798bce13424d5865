import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from synsem import formats
from synsem.drawing import derivation_rows
from synsem.folders import APP_FOLDER
from synsem.sentence import Predicate, Sentence
from synsem.transitions import oracle_trace
from tests.browser import actions

[FIGURE_1] = formats.read(APP_FOLDER / "sample_data/figure1.conll09")

# The stacks and the arcs made so far, as the page shows them.
READ_SCREEN = """stepper => ({
  stacks: [...stepper.querySelectorAll(".stack")].map(
    (stack) => [...stack.querySelectorAll(".item .form")].map((form) => form.textContent)),
  arcs: [...stepper.querySelectorAll(".arc:not([data-time=future], [data-time=gone])")].map(
    (arc) => [+arc.dataset.head, +arc.dataset.dependent, arc.dataset.label]),
  action: stepper.querySelector(".narration .name").textContent,
  layout: [...stepper.querySelectorAll(".word rect, section")].map(
    (part) => JSON.stringify(part.getBoundingClientRect())),
})"""


def open_debugger(page, query=""):
    page.goto(f"/?{query}")
    expect(page.locator(".stepper[data-step]")).to_be_visible()
    return page.locator(".stepper")


def at_step(page, step):
    expect(page.locator(".stepper")).to_have_attribute("data-step", str(step))


def upload(page, name, text):
    page.get_by_role("button", name="Open a file").click()
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)


def download(page, label):
    page.get_by_role("button", name="Download").click()
    return actions.download(page.get_by_role("button", name=label)).decode()


def chain(words):
    heads, labels = tuple(range(len(words))), ("root",) + ("dep",) * (len(words) - 1)
    return replace(Sentence.from_words(words), heads=heads, labels=labels)


def test_stepping_through_figure_3_shows_its_stacks_and_arcs(page):
    stepper = open_debugger(page)
    expect(stepper).to_have_attribute("data-steps", "32")
    expect(page.locator(".note")).to_contain_text("no scores")
    page.evaluate("document.fonts.ready")
    trace, arcs, layouts = oracle_trace(FIGURE_1), [], set()
    for state, (_, action, s, m, b) in zip(trace.states, list(derivation_rows(trace))[1:], strict=True):
        if state.action and (arc := state.previous.arc(state.action)):
            arcs.append(list(arc))
        screen = stepper.evaluate(READ_SCREEN)
        assert screen["stacks"] == [s.split()[::-1], m.split()[::-1], b.split()]
        assert sorted(screen["arcs"]) == sorted(arcs)
        assert screen["action"] == (action or "Start")
        layouts.add(tuple(screen["layout"]))
        page.keyboard.press("ArrowRight")
    assert len(arcs) == 10 and len(layouts) == 1  # nothing moved
    panels = page.locator(".panels").bounding_box()
    assert panels["y"] + panels["height"] <= 720


def test_every_way_of_moving(page):
    open_debugger(page)
    for _ in range(30):
        page.keyboard.down("ArrowRight")
    at_step(page, 30)
    for key, step in (("ArrowLeft", 29), ("End", 32), ("Home", 0)):
        page.keyboard.press(key)
        at_step(page, step)
    page.locator(".arc[data-label='C-A1'] text").click()
    at_step(page, 12)
    expect(page.locator("[data-stack=M] .item").first).to_have_text("expectedC-A1A1expect.01")
    page.get_by_role("button", name="not allowed, and why").click()
    expect(page.locator(".forbidden[data-transition=M-RIGHT]")).to_contain_text("exists already")
    page.get_by_role("slider", name="Step").fill("20")
    at_step(page, 20)
    page.locator("tr[data-row='3']").click()
    at_step(page, 3)

    expect(page).to_have_url(re.compile("step=3$"))
    page.get_by_role("textbox").press("ArrowRight")  # typing does not step
    page.reload()
    at_step(page, 3)
    page.get_by_role("button", name="Play or pause").click()
    at_step(page, 5)


def test_the_timeline_and_the_composition_tree(page):
    open_debugger(page, "step=12")
    page.locator("[data-stack=S] .item").last.click()
    expect(page.locator(".stGraphVizChart svg")).to_contain_text("S-RIGHT(vc)")
    page.get_by_role("button", name="Confidence").click()
    for step in (20, 20, 7):
        actions.click_point(page.locator(".scatterlayer .trace").first.locator(".point").nth(step))
        at_step(page, step)
        page.get_by_role("button", name="Next step").click()
        expect(page).to_have_url(re.compile(f"step={step + 1}$"))
        page.wait_for_function(
            f"document.querySelector('.js-plotly-plot')?.layout.shapes[0].x0 === {step + 1}"
        )


def test_a_correction_continues_the_parse_survives_a_reload_and_downloads(page):
    open_debugger(page, "step=2")
    expect(page.locator(".gives-up").first).to_contain_text("gives up sbj(are → all)")
    page.locator(".choice[data-transition=S-LEFT] .name").click()
    page.keyboard.type("rc:new")
    page.keyboard.press("Enter")
    at_step(page, 3)
    expect(page).to_have_url(re.compile("fix=2"))
    page.reload()
    expect(page.locator(".narration .name")).to_have_text("S-LEFT(rc:new)")
    [corrected] = formats.read_string(download(page, "CoNLL-2009"))
    assert corrected.labels == ("rc:new", *FIGURE_1.labels[1:]) and corrected.roles == FIGURE_1.roles
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Undo").click()
    at_step(page, 2)
    expect(page.locator(".arc[data-label=sbj]")).to_have_count(1)


def test_typed_text_is_parsed_with_scores_and_can_be_corrected(page):
    stepper = open_debugger(page)
    page.get_by_role("button", name="Show the model's parse").click()
    expect(page.locator(".choice > .chance").first).to_have_text("100%")

    page.get_by_role("textbox").fill("She didn't sell it. He did.")
    page.keyboard.press("Enter")
    words = page.locator(".word .form")
    expect(words).to_have_text(["She", "did", "n't", "sell", "it", ".", "root"])
    page.keyboard.press("End")
    at_step(page, stepper.get_attribute("data-steps"))
    assert len(stepper.evaluate(READ_SCREEN)["arcs"]) >= 6

    page.locator("tr[data-row='2']").click()
    page.locator(".choice[data-transition=S-RIGHT] .name").click()
    page.keyboard.type("unheard-of")
    page.keyboard.press("Enter")
    at_step(page, 3)
    expect(page.locator(".arc.changed[data-label=unheard-of]")).to_have_count(1)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".label.taken .chance")).to_have_text("unknown")

    page.get_by_text("Split at spaces only").click()
    expect(words).to_have_text(["She", "didn't", "sell", "it.", "He", "did.", "root"])


def test_lifting_fetching_and_disagreeing(page):
    stepper = open_debugger(page, "corpus=examples&sentence=3")
    expect(page.locator(".restored")).to_be_hidden()
    page.keyboard.press("End")
    expect(page.locator(".lifted")).to_be_hidden()
    assert [2, 7, "nmod"] in stepper.evaluate(READ_SCREEN)["arcs"]

    open_debugger(page, "corpus=examples&sentence=1")
    expect(page.locator(".differ")).to_be_enabled()
    for _ in range(int(stepper.get_attribute("data-steps"))):  # the model's training data has no self arc
        page.keyboard.press("d")
        if "M-SELF" in page.locator(".choice.taken").inner_text():
            break
    expect(page.locator(".label.taken")).to_have_text("ARG2unknown◆ oracle")

    open_debugger(page, "corpus=examples&sentence=4")
    page.get_by_role("button", name="Allow M-FETCH").click()
    expect(page.locator(".derivation")).to_contain_text("M-FETCH(3)")
    expect(page.locator(".arc.role")).to_have_count(9)


def test_an_upload_with_awkward_words_and_a_broken_sentence(page):
    words = ["<b>", "&", "*a*", "![x](/nowhere.png)", ":smile:"]
    awkward = replace(chain(words), predicates=(Predicate(1, "<i>.01", ((1, "ARG0"),)),))
    text = formats.to_text(awkward) + "1\t*a*\t_\t_\t_\t_\t:red[a]:100:www.b.c\tx\t_\t_\n\n"
    text += formats.to_text(chain(["הילד", "קרא", "ספר", "ארוך"]))
    open_debugger(page)
    upload(page, "empty.conllu", "\n")
    expect(page.get_by_role("alert")).to_contain_text("empty.conllu:1: the file is empty")
    page.keyboard.press("Escape")
    upload(page, "awkward.conllu", text)
    expect(page.locator(".word .form")).to_have_text([*words, "root"])
    page.reload()
    page.get_by_role("button", name="1 broken").click()
    listed = page.get_by_role("listitem").filter(has_text="Sentence 2")
    assert ":red[a]:100:www.b.c" in listed.inner_text().replace("\N{WORD JOINER}", "")
    expect(listed.locator("a")).to_have_count(0)
    page.keyboard.press("Escape")
    assert download(page, "The whole corpus") == text
    page.keyboard.press("Escape")

    page.get_by_role("combobox", name="Sentence").click()
    page.keyboard.type("ספר")
    page.keyboard.press("Enter")
    expect(page.locator(".stack")).to_have_count(2)  # it has no roles
    first, second = (page.locator(f".word[data-word='{word}']").bounding_box()["x"] for word in (1, 2))
    assert first > second


def test_a_chain_of_2000_words(page):
    open_debugger(page)
    upload(page, "chain.conllu", formats.to_text(chain([f"w{number}" for number in range(1, 2001)])))
    expect(page.locator(".word")).to_have_count(2001)
    page.get_by_role("slider", name="Step").fill("1500")
    expect(page.locator(".choice.taken")).to_contain_text("S-RIGHT")
    expect(page.locator(".word[data-word='1501']")).to_be_in_viewport()
    assert len(formats.read_string(download(page, "CoNLL-U"))[0]) == 2000


@pytest.mark.parametrize("query", ["corpus=../../pyproject.toml", "model=/tmp&follow=model", "fix=1:S-SHIFT"])
def test_a_wrong_address_gets_a_message(page, query):
    page.goto(f"/?{query}")
    expect(page.get_by_text(re.compile("there is no (corpus|model) called|do not fit"))).to_be_visible()


def test_guests_keep_their_own_uploads_and_see_nobody_elses(new_page, start_server):
    server = start_server("--guests")
    (server.data / "uploads").mkdir()
    (server.data / "uploads/owners.conllu").write_text(formats.to_text(chain(["private"])))
    first, second = new_page(server), new_page(server)
    open_debugger(first)
    upload(first, "mine.conllu", formats.to_text(chain(["my", "words"])))
    expect(first.locator(".word")).to_have_count(3)
    first.reload()
    expect(first.locator(".word")).to_have_count(3)
    for corpus in ("mine", "owners"):
        second.goto(f"/?corpus={corpus}")
        expect(second.get_by_role("alert")).to_contain_text("there is no corpus called")


def test_a_large_corpus_is_searched_by_words_or_by_number(page):
    open_debugger(page)
    upload(page, "large.conllu", "".join(formats.to_text(chain([f"<{n}>", "x"])) for n in range(1, 401)))
    for wanted, number in (("<387>", 387), ("25", 25)):
        page.locator(".st-key-sentence-search button").click()
        page.get_by_placeholder("among 400 sentences").fill(wanted)
        expect(page.get_by_text(re.compile(r"\d found"))).to_be_visible()
        page.get_by_text(f"{number}. <{number}> x").click()
        expect(page.locator(".word .form").first).to_have_text(f"<{number}>")
