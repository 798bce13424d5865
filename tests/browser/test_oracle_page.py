import csv
import re
from dataclasses import replace

from playwright.sync_api import expect

from synsem import formats
from tests.browser.actions import click_cell, click_point
from tests.transitions.support import parse_of


def test_from_a_chart_to_the_step_that_buries_the_word(page):
    page.goto("/Oracle?corpus=examples")
    expect(page.get_by_test_id("stMetric").first).to_contain_text("3 of 4")
    click_point(page.locator(".barlayer .point").first)
    expect(page.get_by_role("button", name="crossing roles")).to_be_visible()
    click_cell(page.get_by_test_id("stDataFrame"), 200, 50)
    expect(page).to_have_url(re.compile("sentence=4"))

    page.reload()
    picture = page.locator(".st-key-oracle-diagram")
    expect(picture.locator(".arc.highlight")).to_have_count(5)
    expect(picture.locator(".arc.wrong")).to_have_attribute("data-label", "ARG1")
    expect(page.locator(".st-key-oracle-paper .narration")).to_contain_text("M-SHIFT")
    expect(page.locator(".st-key-oracle-complete .narration")).to_contain_text("M-FETCH(3)")
    link = page.get_by_role("link", name="Open step 27 in the debugger").get_attribute("href")

    page.get_by_role("button", name="All sentences").click()
    expect(page.get_by_text("1 sentence. Click one")).to_be_visible()
    page.get_by_role("radio", name="The complete set").click()
    expect(page.get_by_text("The oracle derives every sentence in full.")).to_be_visible()

    page.goto(link)
    expect(page.locator("[data-steps]")).to_have_attribute("data-step", "27")
    expect(page.locator(".narration")).to_contain_text("“sliced” moves from B to M")


def test_an_upload_with_every_kind_of_fault(page):
    knot = parse_of(20, roles=[(p, word) for p in (1, 2, 3) for word in (4, 20)])
    knot = replace(knot, forms=("=1+1", "<b>", "![](http://127.0.0.1:9/a)", *knot.forms[3:]))
    text = formats.to_text(knot) + formats.to_text(parse_of(2, [2, 1])) + "1\tshort\n\n"
    page.goto("/Oracle?corpus=examples")
    page.get_by_role("button", name="Open a file").click()
    page.locator("input[type=file]").set_input_files(
        {"name": "faults.conllu", "mimeType": "text/plain", "buffer": text.encode()}
    )
    expect(page.get_by_text("3 sentences. Click one")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Table as CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))
    assert [row["cause"] for row in rows] == ["crossing roles", "malformed gold", "malformed gold"]
    assert rows[0]["text"].startswith("'=1+1")
    expect(page.get_by_role("button", name="Fullscreen").last).to_be_attached()
    expect(page.get_by_role("button", name="Download as CSV")).to_have_count(
        0
    )  # it would not escape the cell

    page.goto("/Oracle?corpus=faults&sentence=1")
    expect(page.locator(".st-key-oracle-diagram .form")).to_have_text(
        ["=1+1", "<b>", re.compile(r"!\[\]"), "w4", "…", "w20"]
    )
    expect(page.locator("[data-testid=stMarkdown] img")).to_have_count(0)
    page.get_by_role("button", name="Next in the list").click()
    expect(page.get_by_text("form a cycle")).to_be_visible()
    page.get_by_role("button", name="Next in the list").click()
    expect(page.get_by_text("because it cannot be read")).to_be_visible()
