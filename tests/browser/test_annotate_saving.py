"""No edit or key is lost, whatever the server, the connection or the tab does."""

import resource
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from synsem import formats
from synsem.annotation.workspace import FILE_NAME
from tests.browser.actions import Wire
from tests.browser.annotating import (
    arc,
    corpus,
    keys,
    open_editor,
    parse,
    relabel,
    saved,
    settled,
)

# As on a busy machine, the component's script gets pictures late: Streamlit awaits its module every time.
SLOW_TAB = """
const entry = `export function then(resolve) {
  const go = () => resolve({ default: entry });
  window.late ? window.late.push(go) : go();
}
function entry`;
window.Blob = class extends Blob {
  constructor(parts, options) {
    super(parts.map((part) => part.replace?.("export default function", entry) ?? part), options);
  }
};"""

# As with a slow server, a request is sent again before the server has given up waiting for a locked file.
IMPATIENT_TAB = """() => {
  const usual = setTimeout;
  window.setTimeout = (run, ms, ...rest) => usual(run, ms >= 3000 ? ms / 2 : ms, ...rest);
}"""


def test_thirty_quick_edits_are_all_saved_though_pictures_overtake_each_other(page, server):
    rows = "".join(f"{n}\tthe\tthe\tDET\tDT\t_\t{n - 1}\tdep\t_\t_\n" for n in range(1, 31))
    page.add_init_script(SLOW_TAB)
    open_editor(page, desk := corpus(server, formats.read_string(rows), gold=True))
    page.locator(".editor[data-polling=false]").wait_for()
    page.evaluate("window.late = []")
    keys(page, "l", ["q0"], "Enter", "ArrowRight", "l", "q")
    page.wait_for_function("window.late.length > 1")  # the answer, and the one to the request sent again
    page.evaluate("window.late.forEach((go) => go()); window.late = null")
    expect(arc(page, 1)).to_have_attribute("data-label", "q0")
    expect(page.locator(".picker input")).to_have_value("q")
    keys(page, "1", "Enter")
    for number in range(2, 30):
        keys(page, "ArrowRight")
        relabel(page, f"q{number}")
    saved(page)
    assert parse(desk).labels == tuple(f"q{number}" for number in range(30))


def test_a_request_that_was_sent_twice_does_not_bring_the_old_sentence_back(page, server):
    wire = Wire(page)
    open_editor(page, desk := corpus(server, gold=True), sentence=1)
    editor = page.locator(".editor[data-polling=false][data-idle=true]")
    editor.evaluate("""editor => {
        window.shown = [];
        const note = () => window.shown.push(editor.dataset.sentence);
        new MutationObserver(note).observe(editor, { attributeFilter: ["data-sentence"] });
    }""")
    wire.hold("server")
    keys(page, "n")
    while len(wire.held["server"]) < 2:
        page.wait_for_timeout(50)
    first, again = wire.held.pop("server")[:2]
    wire.sides["server"].send(first)
    expect(editor).to_have_attribute("data-sentence", "2")
    wire.hold("browser")
    wire.sides["server"].send(again)
    wire.until_a_run_has_ended()
    wire.release("browser")
    relabel(page, "second")
    saved(page)
    assert (parse(desk, 2).labels[0], set(page.evaluate("window.shown"))) == ("second", {"2"})


def test_keys_are_meant_for_the_next_picture_but_accept_only_what_was_seen(page, server):
    wire = Wire(page)
    open_editor(page, desk := corpus(server), sentence=2)
    wire.hold("browser")
    keys(page, "h", ["sold"], "Enter", "l", ["moved"], "Enter", "n", "l", ["next"], "Enter", "a")
    wire.release("browser")
    expect(page.locator(".remark")).to_contain_text("Not accepted")
    assert (parse(desk, 2).dependencies[0], parse(desk, 3).labels[0]) == ((4, 1, "moved"), "next")
    wire.hold("browser")
    page.get_by_role("button", name="Accept", exact=True).dblclick()
    wire.release("browser")
    expect(page.locator(".editor")).to_have_attribute("data-sentence", "4")
    settled(page)
    assert [entry.status for entry in desk.entries()] == ["new", "in progress", "accepted", "new"]


def test_a_refused_edit_is_announced_until_it_is_dismissed(page, server):
    open_editor(page, corpus(server, gold=True), sentence=2)
    keys(page, "l", ["a|b"], "Enter", "ArrowRight", "l", ["fine"], "Enter")
    expect(arc(page, 2)).to_have_attribute("data-label", "fine")
    keys(page, "n")
    expect(page.locator(".editor")).to_have_attribute("data-sentence", "3")
    expect(page.locator(".banner")).to_contain_text("Not done, at “Mia” in sentence 2")
    expect(page.locator(".editor .saved")).to_have_text("Not saved")
    keys(page, "Escape")
    expect(page.locator(".banner")).to_be_hidden()


def test_an_answer_does_not_take_a_button_from_under_the_mouse(page, server):
    wire = Wire(page)
    open_editor(page, corpus(server, gold=True), sentence=1)
    wire.hold("browser")
    relabel(page, "first")
    page.get_by_role("button", name="Next sentence").hover()
    page.mouse.down()
    wire.until_a_run_has_ended()
    wire.release("browser")
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    page.mouse.up()
    expect(page.locator(".editor")).to_have_attribute("data-sentence", "2")


def test_an_edit_that_is_left_behind_is_announced_and_saved_on_return(page, server):
    wire = Wire(page)
    open_editor(page, desk := corpus(server, gold=True), sentence=1)
    wire.hold("server")
    relabel(page, "left")
    page.get_by_text("Compare", exact=True).click()
    wire.release("server")
    expect(page.get_by_text("1 edit may not be saved yet")).to_be_visible()
    page.get_by_text("Correct", exact=True).click()
    saved(page)
    expect(page.get_by_text("may not be saved")).to_have_count(0)
    assert parse(desk).labels[0] == "left"


def test_the_second_tab_sees_the_conflict_and_keeps_its_draft(new_page, server):
    first, second, desk = new_page(), new_page(), corpus(server, gold=True)
    for tab in (first, second):
        open_editor(tab, desk, sentence=1)
    second.locator(".editor[data-polling=false]").wait_for()  # or a poll would show it the first tab's edit
    relabel(first, "first")
    saved(first)
    relabel(second, "second")
    expect(second.get_by_role("alert")).to_contain_text("Another tab has changed")
    keys(second, "n")
    expect(second.locator(".remark")).to_contain_text("first choose which version")
    second.reload()
    expect(arc(second, 1)).to_have_attribute("data-label", "second")
    assert parse(desk).labels[0] == "first"
    second.get_by_role("button", name="Keep mine").click()
    saved(second)
    assert parse(desk).labels[0] == "second"


def test_a_lock_is_named_though_the_server_is_slow_and_the_page_comes_back_by_itself(page, server):
    open_editor(page, desk := corpus(server, gold=True), sentence=1)
    page.locator(".editor[data-polling=false]").wait_for()
    page.evaluate(IMPATIENT_TAB)
    page.on("dialog", lambda dialog: dialog.accept())
    with closing(sqlite3.connect(desk.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        relabel(page, "locked")
        expect(page.locator(".banner")).to_contain_text("another program has locked")
        page.get_by_role("button", name="Reload").click()
        expect(page.get_by_test_id("stAlert")).to_contain_text("another program has locked")
    saved(page)
    assert parse(desk).labels[0] == "locked"


def test_edits_outlive_a_killed_server_a_locked_file_and_a_full_disk(new_page, start_server):
    server = start_server()
    page, desk = new_page(server), corpus(server, gold=True)
    open_editor(page, desk, sentence=4)
    for label in ("q1", "q2"):
        relabel(page, label)
        keys(page, "ArrowRight")
    saved(page)
    keys(page, "l", ["q3"], "Enter", "ArrowRight", "l", ["q4"], "Enter", "ArrowRight", "l", ["q5"])
    server.kill()
    assert parse(desk, 4).labels[:2] == ("q1", "q2")
    keys(page, "Enter")
    expect(page.locator(".editor .saved")).not_to_have_attribute("data-state", "saved")
    server.start()
    saved(page)
    assert parse(desk, 4).labels[:5] == ("q1", "q2", "q3", "q4", "q5")
    expect(page.locator(".editor")).to_have_count(1)

    def fails_visibly(label, cause):
        page.locator('.row[data-row="label"]').click()
        keys(page, [label], "Enter")
        expect(page.locator(".banner")).to_contain_text(f"1 edit is not saved: {FILE_NAME}: {cause}")
        expect(page.locator(".editor .saved")).to_have_text("Not saved")

    with closing(sqlite3.connect(desk.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        fails_visibly("locked", "another program has locked")
    saved(page)
    assert parse(desk, 4).labels[4] == "locked"

    if hasattr(resource, "prlimit"):
        usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        fails_visibly("full", "the workspace cannot be read or written")
        page.on("dialog", lambda dialog: dialog.accept())
        page.reload()
        expect(page.locator(".editor .saved")).to_have_text("Not saved")
        assert parse(desk, 4).labels[4] == "locked"
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
        saved(page)
        assert parse(desk, 4).labels[4] == "full"
