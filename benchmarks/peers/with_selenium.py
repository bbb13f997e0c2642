"""Plain Selenium in this process, with its browser open already."""

from __future__ import annotations

from selenium.webdriver import Chrome, ChromeOptions, ChromeService
from selenium.webdriver.common.by import By

from benchmarks import pages
from benchmarks.peers import BROWSER_ARGS


def open_browser(chromium: str, chromedriver: str) -> Chrome:
    options = ChromeOptions()
    options.binary_location = chromium
    options.page_load_strategy = "eager"
    for flag in ("--headless", "--no-sandbox", "--window-size=1280,900", *BROWSER_ARGS):
        options.add_argument(flag)
    return Chrome(options, ChromeService(chromedriver))


def fill_form(driver: Chrome, url: str) -> str:
    driver.get(url)
    for field in range(pages.FIELDS):
        driver.find_element(By.ID, f"field{field}").send_keys(pages.typed(field))
    for button in range(pages.BUTTONS):
        driver.find_element(By.ID, f"button{button}").click()
    return driver.find_element(By.ID, "receipt").text
