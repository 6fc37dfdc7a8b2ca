import pytest

from jglass.views.document import Paragraph
from jglass.views.report.page import report_html, sections_of
from tests.browser import opened

TAG = "</script><script>alert(1)</script>"


@pytest.fixture
def report(tmp_path):
    file = tmp_path / "report.html"
    file.write_text(report_html(TAG, lambda: sections_of([Paragraph(TAG)])), encoding="utf-8")
    return file


def test_text_stays_text(open_page, report):
    page = open_page(report)
    assert (page.title(), page.inner_text("h1"), page.inner_text("main p")) == (TAG, TAG, TAG)


def test_the_theme_follows_the_system_until_it_is_switched_by_keyboard(open_page, report):
    page = open_page(report, color_scheme="dark")
    background = "getComputedStyle(document.querySelector('section')).backgroundColor"
    assert page.evaluate(background) == "rgb(20, 23, 28)"
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.evaluate(background) == "rgb(255, 255, 255)"


@pytest.mark.parametrize("fault", ["<script>missing()</script>", "<img src='beside.png'>"])
def test_a_faulty_page_fails_its_test(browser, tmp_path, fault):
    file = tmp_path / "faulty.html"
    file.write_text(fault)
    with pytest.raises(AssertionError, match=r"missing|beside"), opened(browser, file):
        pass
