"""The dashboard in headless Chromium: what it draws, and what it asks of the network."""

import base64
import json
import os
from urllib.parse import urlsplit

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from services import HERE, program, wait_for

WIDTH = 1500
FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--no-proxy-server",
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--disable-dev-shm-usage", "--hide-scrollbars", f"--window-size={WIDTH},2100",
    # Even if the content security policy fails, nothing leaves the machine.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Page:
    def __init__(self, superset):
        self.url = superset.url
        options = webdriver.ChromeOptions()
        options.binary_location = program(os.environ.get("CHROMIUM", "chromium"))
        for flag in FLAGS + [f"--user-data-dir={superset.home}/chromium"]:
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"performance": "ALL"})
        service = Service(program(os.environ.get("CHROMEDRIVER", "chromedriver")))
        self.browser = webdriver.Chrome(service=service, options=options)
        superset.callback(self.browser.quit)
        self.browser.set_script_timeout(180)  # a script waits while the page is busy drawing
        self.read_charts = (HERE / "read_charts.js").read_text()

    def find(self, selector, text=""):
        return wait_for(f"{selector} {text}", lambda: self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".find(element => element.innerText.includes(arguments[1]))", selector, text), 60)

    def sign_in(self, password):
        self.browser.get(f"{self.url}/login/?next=/health")
        self.find("#username").send_keys("admin")
        self.find("#password").send_keys(password + "\n")
        wait_for("signing in", lambda: "/login" not in self.browser.current_url)

    def open(self, path):
        self.browser.get(self.url + path)

    def charts(self, count):
        """What each chart shows, by its title, once that many are drawn."""
        def drawn():
            charts = self.browser.execute_script(self.read_charts)
            return len(charts) >= count and charts
        return wait_for(f"{count} charts", drawn)

    def choose_currency(self, currency):
        self.find(".ant-select-selector").click()
        self.find(".ant-select-item-option", currency).click()
        wait_for("Apply", self.find(".filter-apply-button").is_enabled)
        self.find(".filter-apply-button").click()
        wait_for(f"the showback in {currency}",
                 lambda: currency in self.find(".chart-slice", "Team showback").text)

    def screenshot(self, path):
        row = self.browser.execute_script(
            "return [...document.querySelectorAll('.grid-row')].pop()").rect
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": row["y"] + row["height"] + 24}
        image = self.browser.execute_cdp_cmd("Page.captureScreenshot",
                                             {"clip": clip | {"scale": 1}})
        path.write_bytes(base64.b64decode(image["data"]))

    def requests(self):
        """The hosts that pages asked for, and those that the security policy kept them from."""
        hosts, blocked = {}, set()
        for entry in self.browser.get_log("performance"):
            event = json.loads(entry["message"])["message"]
            details = event["params"]
            if event["method"] in ("Network.requestWillBeSent", "Network.webSocketCreated"):
                url = urlsplit(details.get("request", details)["url"])
                if url.scheme in ("http", "https", "ws", "wss"):
                    hosts.setdefault(url.netloc, set()).add(details["requestId"])
            elif details.get("blockedReason") == "csp":
                blocked.add(details["requestId"])
        return ({host for host, ids in hosts.items() if ids - blocked},
                {host for host, ids in hosts.items() if ids & blocked})
