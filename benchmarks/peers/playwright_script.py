"""A whole Playwright script: start the browser, open a page, print its rows."""

import json
import sys

from playwright.sync_api import sync_playwright

from benchmarks.peers import BROWSER_ARGS, READ_ROWS

if __name__ == "__main__":
    chromium, url = sys.argv[1:]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=BROWSER_ARGS)
        page = browser.new_page()
        page.goto(url, wait_until="domcontentloaded")
        print(json.dumps(page.evaluate(READ_ROWS)))
        browser.close()
