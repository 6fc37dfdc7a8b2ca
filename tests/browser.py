"""Headless Chromium, for the tests of pages and for the pictures in the docs."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests import dependencies

# A full Chromium gives each window pages of its own for the address bar, which cost more than the page under test.
_LIGHTER = [
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI",
    "--disable-gpu",
]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=dependencies.chromium(), args=_LIGHTER)


@contextmanager
def opened(browser, file, *, width=1440, height=900, **settings):
    """A Playwright page. Leaving fails if it logged an error, opened a dialog or asked for anything but itself."""
    address, faults = file.resolve().as_uri(), []
    defaults = {"viewport": {"width": width, "height": height}, "offline": True, "reduced_motion": "reduce"}
    with browser.new_context(**defaults | settings) as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("console", lambda message: message.type == "error" and faults.append(f"console: {message.text}"))
        page.on("pageerror", lambda error: faults.append(f"exception: {error.stack}"))
        page.on("dialog", lambda dialog: (faults.append(f"dialog: {dialog.message}"), dialog.dismiss()))
        page.on("request", lambda request: request.url == address or faults.append(f"request: {request.url}"))
        page.goto(address)
        yield page
    assert not faults, "\n".join(faults)
