"""The Annotate page in a browser. Each test has a corpus of its own in the shared server's workspace."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from synsem import formats
from synsem.annotation import Workspace, import_sentences
from synsem.folders import APP_FOLDER
from tests.annotation.support import EXAMPLES, by_hand, edit, pin
from tests.annotation.test_rolesets import BAKE, zipped
from tests.browser.actions import Wire, download
from tests.browser.annotating import arc, corpus, keys, open_editor, parse, saved, settled, word, workspace_of
from tests.formats.samples import PLAIN


def test_correct_an_action_reload_export_and_train(page, server, train_toy):
    desk = corpus(server, formats.read_string("Dogs bark loudly. Cats purr."))
    open_editor(page, desk)
    keys(page, "g")
    stepper = page.locator(".stepper")
    expect(stepper).to_have_attribute("data-step", "0")
    left = stepper.locator('.choice[data-transition="S-LEFT"] .name')
    while not left.is_visible():
        keys(page, "ArrowRight")
    left.click()
    keys(page, ["mine"], "Enter")
    saved(page)
    expect(stepper.locator('.arc.changed[data-label="mine"]')).to_be_visible()

    page.reload()
    settled(page)
    keys(page, "g")
    expect(arc(page, 1)).to_have_attribute("data-label", "mine")
    expect(arc(page, 1)).to_have_attribute("data-origin", "person")
    keys(page, "a")
    expect(page.locator(".editor")).to_have_attribute("data-sentence", "2")
    page.get_by_role("button", name="Export").click()
    [gold] = formats.read_string(download(page.get_by_role("button", name="Download")).decode())
    assert (gold.heads[0], gold.labels[0]) == (2, "mine")
    assert b'"S-LEFT(mine)"' in download(page.get_by_role("button", name="Action sequences"))
    assert "mine" in train_toy([gold] * 4, epochs=1).labels


def test_the_mouse_draws_and_relabels_arcs(page, server):
    open_editor(page, desk := corpus(server, gold=True), sentence=2)
    word(page, 4).drag_to(word(page, 5))
    expect(arc(page, 5)).to_have_attribute("data-head", "4")
    word(page, 2).click()
    word(page, 3).click()
    expect(arc(page, 3)).to_have_attribute("data-head", "2")
    arc(page, 3).locator("text").click()
    page.get_by_role("option", name="advmod").click()
    expect(arc(page, 3)).to_have_attribute("data-label", "advmod")
    page.locator('.canvas .word[data-word="4"] .sense').drag_to(word(page, 6))
    expect(arc(page, 6, "role")).to_have_attribute("data-origin", "person")
    arc(page, 6, "role").locator("text").click()
    page.get_by_role("button", name="Remove").click()
    expect(arc(page, 6, "role")).to_have_count(0)
    word(page, 4).drag_to(word(page, 0))
    expect(page.locator(".remark")).to_contain_text("Released root(root → baked)")
    assert (parse(desk, 2).heads[3:5], parse(desk, 2).roles) == ((0, 4), EXAMPLES[1].roles)


def test_a_drag_to_the_edge_scrolls_and_keys_work_after_choosing_an_annotator(page, server):
    rows = "".join(f"{n}\tword\tword\tX\t_\t_\t{n - 1}\tdep\t_\t_\n" for n in range(1, 61))
    open_editor(page, desk := corpus(server, formats.read_string(rows)))
    page.get_by_role("combobox", name="Annotator").click()
    keys(page, ["ann"], "Enter")
    page.wait_for_url("**annotator=ann*")
    expect(page.locator(".editor")).to_be_focused()
    word(page, 1).hover()
    page.mouse.down()
    page.mouse.move(1255, page.locator(".canvas").bounding_box()["y"] + 100, steps=4)
    expect(word(page, 60)).to_be_in_viewport(ratio=1)
    word(page, 60).hover()
    page.mouse.up()
    saved(page)
    assert parse(workspace_of(server).desk(desk.name, "ann")).heads[59] == 1


def test_a_sentence_is_annotated_from_the_keyboard_alone_ahead_of_the_server(page, server):
    desk, wire = corpus(server, formats.read_string("Dogs barkloudly\nnow", "tokens")), Wire(page)
    desk.set(starts_blank=True, redecodes=False)
    open_editor(page, desk)
    keys(page, "?", "Escape", "a")
    expect(page.locator(".remark")).to_contain_text("cannot be accepted")
    wire.hold("browser")
    keys(page, "ArrowRight", "J", "x", "Home", *["ArrowRight"] * 4, "Space", "Enter", "0")
    keys(page, "Space", "ArrowLeft", "Space", ["nsubk"], "Backspace", "j", "Enter")
    keys(page, "e", ["dog"], "Enter", "t", ["NOUN"], "Enter")
    keys(page, "ArrowRight", "ArrowRight", "j", "h", ["bark"], "Enter", ["advmod"], "Enter")
    keys(page, "ArrowLeft", "r", ["Dogs"], "Enter", ["ARG0"], "Enter", "s", ["bark.01"], "Enter")
    keys(page, "l", "Delete", "Control+z", "a")
    expect(page.locator(".editor .saved")).not_to_have_attribute("data-state", "saved")
    wire.release("browser")
    expect(page.locator(".status")).to_have_text("accepted")
    result = parse(desk)
    assert (result.forms, result.lemmas[0], result.upos[0]) == (("Dogs", "bark", "loudly now"), "dog", "NOUN")
    assert (result.heads, result.labels) == ((2, 0, 2), ("nsubj", "root", "advmod"))
    assert (result.senses, result.roles) == ({2: "bark.01"}, [(2, 1, "ARG0")])


def test_guests_get_private_workspaces_and_broken_sentences_are_kept(new_page, start_server, tmp_path):
    owners = Workspace(tmp_path / "owner.sqlite")
    import_sentences(owners, "secret", EXAMPLES)
    server = start_server("--guests", "--workspace", owners.path)
    guest, other = new_page(server), new_page(server)
    guest.goto("/Annotate?corpus=secret")
    text = PLAIN.replace("Kim", "<img>![](x)") + "# sent_id = bad\n1\ttoo\tshort\n\n"
    guest.locator("input[type=file]").set_input_files(
        {"name": "mine.conllu", "mimeType": "", "buffer": text.encode()}
    )
    expect(guest.get_by_text("mine.conllu")).to_be_visible()
    guest.get_by_text("Gold", exact=True).click()
    guest.get_by_role("button", name="Import").click()
    expect(guest.get_by_role("dialog")).to_contain_text("mine.conllu:18")
    guest.get_by_role("button", name="Close").click()
    expect(word(guest, 1)).to_have_text("<img>![](x)")
    guest.get_by_label("Show", exact=True).select_option("broken")
    expect(guest.locator(".queue .row")).to_have_count(1)
    guest.locator(".queue .row").click()
    expect(guest.locator(".broken")).to_contain_text("mine.conllu:18")
    guest.get_by_role("button", name="Export").click()
    guest.get_by_text("All sentences", exact=True).click()
    expect(guest.get_by_text("3 sentences will be written")).to_be_visible()
    assert download(guest.get_by_role("button", name="Download")) == text.encode()

    other.goto("/Annotate?corpus=mine")
    expect(other.get_by_text("Import something to annotate")).to_be_visible()
    assert owners.corpora() == ["secret"]
    assert not workspace_of(server).corpora()


def test_frame_files_explain_senses_and_roles(page, server):
    open_editor(page, corpus(server, gold=True), sentence=2)
    page.get_by_role("button", name="Settings").click()
    frames = {"name": "frames.zip", "mimeType": "application/zip", "buffer": zipped(BAKE).getvalue()}
    page.locator("input[type=file]").set_input_files(frames)
    expect(page.get_by_text("The pickers explain 1 roleset")).to_be_visible()
    keys(page, "Escape")
    page.locator('.canvas .word[data-word="2"] .sense').click()
    page.get_by_role("option", name="compete with ovens").click()
    saved(page)
    page.locator('.row[data-row="role 2 1"]').click()
    expect(page.get_by_role("option", name="baker").first).to_contain_text("ARG0")


def test_the_models_changes_are_named_since_they_may_be_off_the_screen(page, server):
    wrong = "".join(
        f"{n}\t{form}\t_\t_\t_\t_\t0\troot\t_\t_\n" for n, form in enumerate(["Dogs", "bark", "."], 1)
    )
    desk = corpus(server, formats.read_string(wrong))
    desk.set(redecodes=True)
    open_editor(page, desk)
    keys(page, "h", ["bark"], "Enter")
    expect(page.locator(".remark")).to_contain_text("The model changed 1 more, at “.”.")


def test_the_queue_is_ordered_searched_and_flagged(page, server):
    other = corpus(server)
    open_editor(page, desk := corpus(server))
    keys(page, "f", ["ask Kim"], "Enter", "/", ["apples"], "Enter")
    expect(page.locator(".editor")).to_have_attribute("data-sentence", "4")
    expect(page.locator(".queue footer")).to_contain_text("0 of 4 accepted · 1 flagged")
    page.get_by_label("Search the queue").fill("")
    page.get_by_label("Order", exact=True).select_option("Least sure first")
    expect(page.get_by_title("The model's least sure action")).to_have_count(4)
    assert desk.open(1).parts[0].note == "ask Kim"
    # Another corpus is not scored yet, so in this order its first sentence would end up mid-queue.
    page.get_by_role("combobox", name="Corpus").click()
    keys(page, "Control+a", [other.name])
    page.get_by_role("option", name=other.name, exact=True).click()
    expect(page.get_by_label("Order", exact=True)).to_have_value("In order")


def test_adjudication_shows_agreement_and_takes_a_side(page, server):
    for name in ("ann", "bob"):
        desk = corpus(server, name="adjudicated", annotator=name, gold=True)
    bob = by_hand(workspace_of(server).desk(desk.name, "bob"))
    pin(bob, 2, "dependency", 4, 5)
    edit(bob, 2, "accept")
    page.goto("/Annotate?" + urlencode({"corpus": desk.name, "view": "compare"}))
    expect(page.get_by_test_id("stMetric").first).to_contain_text("LAS96.6")
    expect(page.locator(".arc.highlight")).to_have_count(2)
    page.get_by_role("button", name="Accept the 3 sentences that they agree on").click()
    expect(page.get_by_text("Accepted 3 sentences")).to_be_visible()
    page.get_by_role("button", name="Edit it").last.click()
    expect(arc(page, 5)).to_have_attribute("data-head", "4")
    assert [entry.status for entry in desk.entries()] == ["accepted", "in progress", "accepted", "accepted"]


def test_the_debugger_saves_its_corrections(page, server):
    page.goto("/?corpus=figure1&fix=2:S-LEFT(mine)")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Accept as gold").click()
    page.get_by_role("link", name="Open it in Annotate").click()
    expect(arc(page, 1)).to_have_attribute("data-origin", "person")
    [original] = formats.read(APP_FOLDER / "sample_data/figure1.conll09")
    [gold] = workspace_of(server).accepted("figure1")
    assert formats.to_text(gold) == formats.to_text(original).replace("sbj", "mine")
