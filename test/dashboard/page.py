"""The dashboard in headless Chromium: what it draws, and what it asks of the network."""

import base64
import json
import os
from urllib.parse import quote, urlsplit

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service

from services import HERE, program, wait_for

DASHBOARD = "/superset/dashboard/tco/?standalone=1"
FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--no-proxy-server",
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--disable-dev-shm-usage", "--hide-scrollbars", "--window-size=1280,2400",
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
        self.downloads = superset.home / "downloads"
        options.add_experimental_option(
            "prefs", {"download.default_directory": str(self.downloads)})
        options.set_capability("goog:loggingPrefs", {"performance": "ALL"})
        service = Service(program(os.environ.get("CHROMEDRIVER", "chromedriver")))
        self.browser = webdriver.Chrome(service=service, options=options)
        superset.callback(self.browser.quit)
        self.browser.set_script_timeout(180)  # a script waits while the page is busy drawing

    def find(self, selector, text="", within=None):
        """The first visible element with that text."""
        return wait_for(f"{selector} {text}", lambda: self.browser.execute_script(
            "return [...(arguments[2] || document).querySelectorAll(arguments[0])]"
            ".find(element => element.offsetParent && element.innerText.includes(arguments[1]))",
            selector, text, within), 60)

    def click(self, element):
        """Clicks without the pointer, which would leave tooltips in the screenshots."""
        self.browser.execute_script("arguments[0].click()", element)

    def run(self, script):
        return self.browser.execute_script((HERE / script).read_text())

    def sign_in(self, name, password):
        self.browser.delete_all_cookies()
        self.browser.get(f"{self.url}/login/?next=/health")
        self.find("#username").send_keys(name)
        self.find("#password").send_keys(password + "\n")
        wait_for("signing in", lambda: "/login" not in self.browser.current_url)

    def open(self, width=1280, period=None):
        self.width = width
        self.browser.set_window_size(width, 2400)
        state = (f"(NATIVE_FILTER-period:(id:NATIVE_FILTER-period,filterState:(value:'{period}'),"
                 f"extraFormData:(time_range:'{period}')))")
        self.browser.get(self.url + DASHBOARD + (f"&native_filters={quote(state)}" * bool(period)))

    def tab(self, title):
        """Goes to a tab, and returns what each of its charts shows, by the chart's title."""
        self.click(self.find(".ant-tabs-tab .editable-title", title))
        self.find(".ant-tabs-tab-active", title)
        return wait_for(f"the charts of {title}", lambda: self.run("read_charts.js"))

    def choose(self, name, value):
        """Sets a filter of the present tab, and waits for the first chart to get its answer."""
        self.find(".ant-select-selector", within=self.find(".ant-form-item", name)).click()
        self.find(".ant-select-item-option", value).click()
        ActionChains(self.browser).send_keys(Keys.ESCAPE).perform()
        wait_for("Apply", self.find(".filter-apply-button").is_enabled)
        self.browser.execute_script("performance.clearResourceTimings()")
        self.find(".filter-apply-button").click()
        wait_for("new data", lambda: self.browser.execute_script(
            "return performance.getEntriesByType('resource').some(e => /slice_id/.test(e.name))"))

    def export(self, title, kind, suffix):
        """The file that a chart's menu gives."""
        chart = self.find(f".chart-slice[data-test-chart-name='{title}']")
        self.find("[aria-label='More Options']", within=chart).click()
        self.find("[class*=submenu-title]", "Download").click()
        self.click(self.find("[role=menuitem]", kind))
        path, = wait_for(f"the {suffix} file", lambda: list(self.downloads.glob(f"*{suffix}")))
        content = path.read_bytes()
        path.unlink()
        return content

    def screenshot(self, path):
        bottom = self.browser.execute_script(
            "return Math.max(...[...document.querySelectorAll('.grid-row')]"
            ".filter(row => row.checkVisibility({visibilityProperty: true}))"
            ".map(row => row.getBoundingClientRect().bottom))")
        clip = {"x": 0, "y": 0, "width": self.width, "height": bottom + 24, "scale": 1}
        image = self.browser.execute_cdp_cmd("Page.captureScreenshot", {"clip": clip})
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
