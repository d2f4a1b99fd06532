"""Selenium drivers for WebKit and Firefox, and a minimal page wrapper."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from glob import glob

import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait


def _find_executable(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    return path or pytest.skip(f"needs {names[0]} on PATH")


@contextmanager
def _start_virtual_display():
    command = [_find_executable("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield f":{int(process.stdout.readline())}"
        finally:
            process.terminate()


@contextmanager
def launch_webkit():
    driver, options = _find_executable("WebKitWebDriver"), webdriver.WebKitGTKOptions()
    options.binary_location = _find_executable(
        "MiniBrowser", *glob("/usr/lib/*/webkit2gtk-*/MiniBrowser")
    )
    options.add_argument("--automation")
    with _start_virtual_display() as display:
        service = webdriver.WebKitGTKService(driver, env=os.environ | {"DISPLAY": display})
        with webdriver.WebKitGTK(options, service) as browser:
            yield browser


@contextmanager
def launch_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = _find_executable("firefox-esr", "firefox")
    options.add_argument("-headless")
    with webdriver.Firefox(
        options, webdriver.FirefoxService(_find_executable("geckodriver"))
    ) as browser:
        yield browser


# Writes to sessionStorage, so that a warning shown just before a navigation is recorded too.
RECORD_ERRORS_SCRIPT = """
  if (window.isRecordingErrors) return;
  window.isRecordingErrors = true;
  const record = (text) => text && (sessionStorage.recordedError = text);
  const warning = document.getElementById("connection");
  new MutationObserver(() => record(warning.textContent)).observe(warning, { childList: true });
  addEventListener("error", ({ message }) => record(message));
"""


class SeleniumPage:
    def __init__(self, browser, url, width):
        self.browser, self.run_script = browser, browser.execute_script
        browser.set_window_size(width, 900)
        browser.get(url)

    def wait_until(self, predicate, description):
        wait = WebDriverWait(self.browser, 60, 0.05, [WebDriverException])
        return wait.until(lambda _: predicate(), f"Timed out waiting for {description}")

    def find_element(self, selector):
        return self.wait_until(
            lambda: self.browser.find_element(By.CSS_SELECTOR, selector), selector
        )

    def get_value(self, selector):
        return self.find_element(selector).get_property("value")

    def get_text(self, selector="#main"):
        return self.run_script("return document.querySelector(arguments[0]).textContent", selector)

    def wait_for_text(self, text, selector="#main"):
        self.wait_until(lambda: text in self.get_text(selector), f"“{text}” in {selector}")

    def click_control(self, text, tag="button"):
        """Clicks the enabled `tag` element that starts with `text`, retrying until it exists."""
        xpath_condition = f"starts-with(normalize-space(), '{text}')"

        def try_click():
            control = self.browser.find_element(
                By.XPATH, f"//{tag}[{xpath_condition}][not(@aria-disabled)]"
            )
            self.run_script(RECORD_ERRORS_SCRIPT)
            self.run_script("arguments[0].scrollIntoView({block: 'center'})", control)
            control.click()
            return True

        self.wait_until(try_click, f"“{text}” to be clickable")

    def wait_for_navigation(self, trigger):
        previous_url = self.browser.current_url
        trigger()
        is_loaded_script = """return location.href !== arguments[0]
          && document.readyState === "complete" && !window.navigation?.transition"""
        self.wait_until(lambda: self.run_script(is_loaded_script, previous_url), "navigation")

    def follow_link(self, text):
        self.wait_for_navigation(lambda: self.click_control(text, "a"))

    def submit_form(self, text):
        self.wait_for_navigation(lambda: self.click_control(text))

    def go_back(self):
        self.wait_for_navigation(lambda: self.run_script("history.back()"))

    def fill_field(self, selector, text):
        self.find_element(selector).clear()
        self.find_element(selector).send_keys(text)

    @property
    def recorded_error(self):
        return self.run_script("return sessionStorage.recordedError ?? ''")
