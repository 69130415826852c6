"""Safari's engine and Firefox, driven by Selenium, with no way out but loopback."""

import contextlib
import os
import socket
import subprocess
from pathlib import Path

from browsing import SKIP_THE_BOUNCE, wait_until
from programs import TOOLS, program
from selenium import webdriver
from selenium.webdriver.common.by import By

# Selenium's manager fetches drivers and reports use. It runs only if a driver's path is not given.
os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true")
_WATCH = """
if (!window.errors) {
  window.errors = [];
  addEventListener("error", (event) => errors.push(event.message));
  addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
}"""


@contextlib.contextmanager
def dead_end():
    """A port that refuses everything. As the proxy, it keeps a browser off the network."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@contextlib.contextmanager
def screen():
    command = [
        program("Xvfb"),
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1280x1400x24",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            yield f":{int(xvfb.stdout.readline())}"
        finally:
            xvfb.terminate()


def _own(home):
    folders = ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
    return os.environ | dict.fromkeys(folders, str(home))


@contextlib.contextmanager
def webkit(home):
    driver, options = program("WebKitWebDriver"), webdriver.WebKitGTKOptions()
    beside = map(str, Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))
    options.binary_location = program("MiniBrowser", *beside)
    with screen() as display, dead_end() as port:
        for flag in ("--automation", f"--proxy=http://127.0.0.1:{port}", "--ignore-host=127.0.0.1"):
            options.add_argument(flag)
        env = _own(home) | {"DISPLAY": display}
        service = webdriver.WebKitGTKService(driver, env=env)
        with webdriver.WebKitGTK(options=options, service=service) as browser:
            yield browser


@contextlib.contextmanager
def firefox(home):
    driver = program("geckodriver", TOOLS / "drivers" / "bin" / "geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", "firefox-esr")
    options.add_argument("--headless")
    with dead_end() as port:
        network = {
            **{f"proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
            **{f"proxy.{scheme}_port": port for scheme in ("http", "ssl")},
            "proxy.type": 1,
            "proxy.failover_direct": False,
            "proxy.allow_bypass": False,
            "dns.disabled": True,
            "connectivity-service.enabled": False,
        }
        for name, value in network.items():
            options.set_preference(f"network.{name}", value)
        service = webdriver.FirefoxService(driver, env=_own(home))
        with webdriver.Firefox(options=options, service=service) as browser:
            yield browser


class Window:
    """What browsing.Tab is to Chromium."""

    def __init__(self, browser):
        self.browser, self.run = browser, browser.execute_script

    def find(self, selector):
        return wait_until(lambda: self.browser.find_elements(By.CSS_SELECTOR, selector))[0]

    def settle(self):
        self.find("body:not(:has(.tb[aria-busy=true])) .tb[aria-busy=false]")
        self.run(_WATCH)

    def open(self, url):
        self.browser.get(url)
        self.settle()

    def click(self, selector):
        element = self.find(selector)
        self.run("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", element)
        self.run(SKIP_THE_BOUNCE)
        self.find(selector).click()
        self.settle()

    def tap(self, *names):
        for name in names:
            self.click(f'[data-do="{name}"]')

    def sees(self, words, within="body"):
        each = "[...document.querySelectorAll(arguments[0])]"
        read = f"return {each}.map(e => e.innerText ?? e.textContent)"
        wait_until(lambda: any(words in found for found in self.run(read, within)))

    def flaws(self):
        """Script errors since the page was drawn, and sideways scrolling."""
        wide = self.run("return document.documentElement.scrollWidth > innerWidth")
        return self.run("return errors") + ["too wide"] * wide
