import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from spacy_stance.report.methods import percent

EXAMPLE = Path(__file__).parents[2] / "assets" / "examples" / "comments.csv"
MARKUP = "<script>document.title='ran'</script><svg onload=\"document.title='ran'\"> {{ 7*7 }}"


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture
def open_report(browser):
    context = browser.new_context(offline=True)

    def open_page():
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(Path("run/report.html").resolve().as_uri())
        assert requests == [page.url]
        return page

    yield open_page
    context.close()


def test_the_report_shows_the_run(analyze, read, open_report):
    analyze("--by", "district", file=EXAMPLE)
    page = open_report()
    scored = [row for row in read() if row["status"] == "scored"]
    favor = sum(row["stance"] == "favor" for row in scored) / len(scored)
    assert f"{favor:.0%} of submissions as in favor" in page.inner_text(".lead")
    bar = page.locator(".raw .bar").first
    drawn = bar.locator(".favor").bounding_box()["width"] / bar.bounding_box()["width"]
    assert drawn == pytest.approx(favor, abs=0.01)
    groups = page.locator(".groups").first.locator("tbody th").all_inner_texts()
    assert sorted(groups) == ["Centre", "Hillside", "Riverside"]
    assert "support" in page.locator(".sides mark").all_inner_texts()
    assert "an edited copy, read as against" in page.inner_text(".campaigns")
    assert page.locator(".uncertain tbody tr").count() == 10
    assert "attachment_only" in page.inner_text("#unscored")
    assert "Of 60 rows in comments.csv, 56 held" in page.inner_text("#methods")
    assert "not a sample of the public" in page.inner_text("header")
    assert "biased until checked" in page.inner_text("header")

    page.set_viewport_size({"width": 380, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    page.emulate_media(media="print")
    style = bar.locator(".against").evaluate(
        "e => [getComputedStyle(e).printColorAdjust, getComputedStyle(e).backgroundImage]"
    )
    assert style[0] == "exact"
    assert "gradient" in style[1]


def test_users_text_stays_text(cli, fake, write, open_report):
    write([["comment", MARKUP], [f"I support it, and that is all I have to say. {MARKUP}", MARKUP]])
    cli("analyze", "in.csv", "--target", MARKUP, "--by", MARKUP, "-o", "run")
    page = open_report()
    assert page.title() == "Stance in in.csv"
    assert page.locator("script, svg").count() == 0
    assert MARKUP in page.inner_text("blockquote")
    assert MARKUP in page.inner_text("h2")


def test_values_are_explained_and_compared_between_the_sides(analyze, write, open_report):
    def letters(verb, reason, count):
        return [[f"I {verb} it for {reason}, as item {i} shows."] for i in range(count)]

    favor = letters("support", "the air", 20) + letters("support", "jobs", 10)
    against = letters("oppose", "jobs", 9) + letters("oppose", "money", 21)
    write([["comment"], *favor, *against, *letters("support", "children", 1)])
    analyze()
    rows = open_report().locator(".values tbody tr").all_inner_texts()
    assert [" ".join(row.split()) for row in rows] == [
        "Universalism: nature protecting nature and the environment 65% 0% more in favor",
        "Security: personal people's own health, safety and living costs 32% 30% shared",
        "Benevolence: caring looking after family and neighbours 3% 0%",
    ]


def test_a_share_that_moves_with_the_wording_is_not_the_lead(cli, fake, write, survey, open_report):
    write(survey(40))
    fake.reword = lambda job: job.text.replace("support", "oppose")
    cli("analyze", "in.csv", "--proposal", MARKUP, "-o", "run")
    page = open_report()
    first = page.locator("section.target p").first.inner_text()
    assert first.startswith("These shares depend on the wording")
    assert page.inner_text(".lead").startswith("Not checked yet")
    assert MARKUP in page.inner_text(".proposal")
    assert page.locator("script, svg").count() == 0


def test_small_groups_are_merged_and_none_is_lost(analyze, write, open_report):
    rows = [[f"Ward {i}", "I support it."] for i in range(40)] + [[" ward 3", "I oppose it."]]
    write([["ward", "comment"], *rows])
    analyze("--by", "ward")
    lines = open_report().locator(".groups").first.locator("tbody tr").all_inner_texts()
    assert lines[0].split() == ["Ward", "3", "2", "50%", "0%", "50%"]
    assert lines[-1].split()[:3] == ["(16", "others)", "16"]


def test_a_few_is_never_shown_as_none():
    assert list(map(percent, [0, 0.001, 0.42, 0.999, 1])) == ["0%", "<1%", "42%", ">99%", "100%"]
