"""Steps that the tests of the Annotate page share."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from synsem.annotation import Workspace, import_sentences
from synsem.annotation.workspace import FILE_NAME
from tests.annotation.support import EXAMPLES


def workspace_of(server):
    return Workspace(server.data / FILE_NAME)


def corpus(server, sentences=EXAMPLES, name=None, **options):
    """The desk of a corpus that no other test has."""
    workspace = workspace_of(server)
    name = name or f"corpus-{len(workspace.corpora())}"
    import_sentences(workspace, name, sentences, **options)
    return workspace.desk(name, "me")


def settled(page):
    page.locator(".editor[data-idle=true][data-loading=false]").wait_for()


def open_editor(page, desk, **place):
    page.goto("/Annotate?" + urlencode({"corpus": desk.name, **place}))
    settled(page)


def word(page, number):
    return page.locator(f'.canvas .word[data-word="{number}"] .form')


def arc(page, dependent, layer="syntax"):
    return page.locator(f'.canvas .arc[data-layer={layer}][data-dependent="{dependent}"]')


def keys(page, *presses):
    """Strings in a list are typed, and any other is a key."""
    for press in presses:
        page.keyboard.type(press[0]) if isinstance(press, list) else page.keyboard.press(press)


def relabel(page, label):
    keys(page, "l", [label], "Enter")


def saved(page):
    expect(page.locator(".editor .saved")).to_have_attribute("data-state", "saved")


def parse(desk, number=1):
    return desk.open(number).parts[0].sentence
