from contextlib import ExitStack

import pytest

from tests.browser import chromium, opened


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def open_page(browser):
    """`open_page(file, color_scheme="dark")` gives a page. Any console error or network request fails the test."""
    with ExitStack() as pages:
        yield lambda file, **settings: pages.enter_context(opened(browser, file, **settings))
