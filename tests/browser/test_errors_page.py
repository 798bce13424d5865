import csv
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from synsem import formats
from tests.analysis.planted import BASE, GOLD
from tests.browser.actions import click_point
from tests.browser.conftest import Server

NASTY = ("=1+1", "<b>x</b>", "![](http://127.0.0.1:9/a)", "**y**", "today")


@pytest.fixture(scope="module")
def toy_server(toy_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("errors")
    files = {
        "gold": GOLD,
        "parsed": [BASE] * len(GOLD),
        "short": [BASE],
        "nasty": [replace(BASE, forms=NASTY, labels=("<i>%{x}", "root", "det", "obj", "advmod"))],
    }
    for name, sentences in files.items():
        formats.write(sentences, folder / f"{name}.conllu")
    paths = (folder / f"{name}.conllu" for name in files)
    started = Server(folder / "data", *paths, "--model", toy_model(preset="default"))
    yield started
    started.kill()


@pytest.fixture
def page(new_page, toy_server):
    return new_page(toy_server)


def click_bar(page, series, number):
    click_point(page.locator(".barlayer .trace").nth(series).locator(".point").nth(number))


def hits(page):
    return page.locator(".st-key-hits-bar")


def test_from_a_confusion_cell_to_the_step_that_caused_the_error(page):
    page.goto("/Errors?view=confusions")
    expect(page.locator(".scores")).to_contain_text("LAS 90.00")
    click_bar(page, 0, 0)
    expect(page).to_have_url(re.compile("pick=advmod&pick=advmod"))
    expect(hits(page)).to_contain_text("1 error with advmod: right label, wrong head")
    story = page.locator(".story")
    expect(story).to_contain_text("Sentence 3.")
    step, rank = re.search(r"At step (\d+) .* ranked (\d+)", story.inner_text()).groups()

    page.locator(".arc.missing text").click()
    expect(page.locator("[data-steps]")).to_have_attribute("data-step", step)
    explanation = f"S-REDUCE gives up advmod({BASE.forms[3]} → today). The right action, S-RIGHT(advmod)"
    expect(page.get_by_text(f"{explanation}, was ranked {rank}")).to_be_visible()

    page.go_back()
    expect(hits(page)).to_contain_text("1 error with advmod")
    page.get_by_role("link", name="Force the right action").click()
    expect(page.locator(".narration")).to_contain_text(f"“today” becomes the advmod of “{BASE.forms[3]}”")


def test_every_view_opens_its_sentences_and_comes_back_from_its_address(page):
    page.goto("/Errors?layer=roles")
    for view, bar, found in (
        ("Breakdown", (1, 0), "1 error among the predicted arcs with label ARG1"),
        ("First errors", (0, 0), "2 errors made even when"),
        ("Calibration", (0, -1), "at 90% to 100%"),
    ):
        page.get_by_role("radio", name=view).click()
        expect(page.locator(".legendtext").first).to_contain_text(
            {"Breakdown": "gold", "First errors": "first", "Calibration": "share"}[view]
        )
        click_bar(page, *bar)
        expect(hits(page)).to_contain_text(found)
    page.get_by_role("radio", name="Breakpoints").click()
    page.get_by_label("With the label").fill("nsubj")
    page.keyboard.press("Enter")
    expect(hits(page)).to_contain_text("4 steps found")
    page.get_by_role("button", name="Next hit").click()
    expect(page.locator(".story")).to_contain_text("Sentence 2.")
    page.reload()
    expect(page.locator(".story")).to_contain_text(re.compile(r"Sentence 2\..*S-LEFT\(nsubj\)"))


def test_an_output_file_is_analysed_and_compared_but_has_no_steps(page):
    page.goto("/Errors?against=file&output=parsed")
    expect(page.locator(".story")).to_contain_text("An output file has no steps")
    page.get_by_role("radio", name="Calibration").click()
    expect(page.get_by_text("not the steps that built them")).to_be_visible()

    page.goto("/Errors?view=compare&b-against=file&b-output=gold")
    expect(page.locator(".intervals tr").nth(1)).to_contain_text("LAS90.00100.00+10.00")
    click_bar(page, 0, 0)
    expect(hits(page)).to_contain_text("that only A makes")

    page.goto("/Errors?against=file&output=short")
    expect(page.get_by_test_id("stAlert")).to_contain_text("the system output ends before this sentence")


def test_words_and_labels_stay_text(page):
    page.goto("/Errors?corpus=nasty&pick=<i>%25{x}&pick=missed")
    expect(page.locator(".st-key-hits")).to_contain_text("=1+1 <b>x</b>")
    expect(page.locator(".ytick", has_text="<i>%{x}")).to_be_visible()
    with page.expect_download() as download:
        hits(page).get_by_role("button", name="CSV").click()
    with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert (row["form"], row["gold_label"]) == ("'=1+1", "<i>%{x}")
