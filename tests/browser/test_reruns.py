"""The page reruns by itself, as when the model arrives. What a person is doing just then must survive."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from synsem.folders import APP_FOLDER
from tests.browser.actions import Wire


def test_a_download_is_clicked_after_a_rerun_that_the_browser_has_not_heard_of(page):
    wire = Wire(page)
    page.goto("/?step=8")
    expect(page.locator(".stepper")).to_have_attribute("data-step", "8")
    page.get_by_role("button", name="Download").click()
    button = page.get_by_role("button", name="Markdown")
    expect(button).to_be_visible()
    wire.hold("browser")
    page.keyboard.press("ArrowRight")  # the open menu has to follow the step
    wire.until_a_run_has_ended()
    with page.expect_download(timeout=30_000) as started:
        button.click()
        wire.release("browser")
    assert "S-LEFT(sbj)" in started.value.path().read_text()
    expect(page.get_by_text("Step 9", exact=True)).to_be_visible()


def test_menus_open_and_close_without_the_server(page):
    wire = Wire(page)
    page.goto("/")
    expect(page.locator(".stepper[data-step]")).to_be_visible()
    wire.hold("server")
    for menu, inside in (("Download", "Offline page"), ("Save", "Accept as gold"), ("Open a file", "Upload")):
        page.get_by_role("button", name=menu).click()
        expect(page.get_by_role("dialog").get_by_text(inside, exact=True)).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)


@pytest.fixture
def unloaded_model(server, tmp_path):
    folder = shutil.copytree(APP_FOLDER / "synsem/bundled/english", server.data / "models" / tmp_path.name)
    yield folder.name
    shutil.rmtree(folder)


def test_the_model_arrives_while_a_label_is_being_typed(page, unloaded_model):
    wire = Wire(page)
    wire.hold("browser")
    page.goto(f"/?corpus=examples&sentence=2&step=2&model={unloaded_model}")
    wire.until_a_run_has_ended()
    wire.hold("server")
    wire.release("browser")
    expect(page.get_by_text("Loading the model")).to_be_visible()
    page.locator(".choice[data-transition=S-LEFT] .name").click()
    page.keyboard.type("half")
    wire.release("server")
    expect(page.locator(".differ")).to_be_visible()  # the scores have come
    page.keyboard.type("-typed\n")
    expect(page).to_have_url(re.compile("fix=2%3AS-LEFT%28half-typed"))


def test_a_shut_menu_does_not_bring_back_an_old_setting(page):
    page.goto("/?corpus=examples&sentence=4")
    for shown in (1, 0):
        page.get_by_role("button", name="Settings").click()
        expect(page.get_by_role("radio", name="The paper's")).to_have_count(shown)
    page.get_by_role("button", name="Allow M-FETCH").click()
    expect(page.locator(".derivation")).to_contain_text("M-FETCH(3)")
    page.get_by_role("button", name="Composition").click()  # any rerun
    expect(page.locator(".stGraphVizChart svg")).to_be_visible()
    page.get_by_role("button", name="Settings").click()
    expect(page.get_by_role("radio", name="The complete set")).to_be_checked()
    expect(page).to_have_url(re.compile("transitions=complete"))
