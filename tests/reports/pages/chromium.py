"""Drives one headless Chromium tab, by the DevTools protocol over a pair of pipes."""

import base64
import itertools
import json
import os
import subprocess

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
]
KEY_CODES = {"Tab": 9, "Enter": 13}


class Chromium:
    def __init__(self, program, profile):
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        # Chromium reads commands from descriptor 3, and answers on 4.
        shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh"]
        command = [*shell, program, *FLAGS, *as_root, f"--user-data-dir={profile}", "about:blank"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ids = itertools.count()
        self.unread = b""
        self.events = []
        self.session = {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self):
        self.process.stdin.close()
        self.process.wait(timeout=60)

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1()
            assert more, "Chromium has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        request = {"id": next(self.ids), "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self.receive()).get("id") != request["id"]:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def events_of(self, *methods):
        return [event["params"] for event in self.events if event["method"] in methods]

    def open(self, path, fragment="", width=1200, height=900, scheme="light"):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        preference = {"name": "prefers-color-scheme", "value": scheme}
        self.call("Emulation.setEmulatedMedia", features=[preference])
        for url in ("about:blank", path.as_uri() + fragment):
            self.events.clear()
            self.call("Page.navigate", url=url)
            while not self.events_of("Page.loadEventFired"):
                self.receive()

    def js(self, expression):
        """The value of `expression`, once the events that are already due have been handled."""
        later = f"new Promise(done => setTimeout(done)).then(() => {expression})"
        reply = self.call(
            "Runtime.evaluate", expression=later, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def texts(self, selector):
        """Of the elements that are on show."""
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.js(
            f"{nodes}.filter(node => node.checkVisibility()).map(node => node.textContent)"
        )

    def on(self, selector, action):
        return self.js(f"document.querySelector({json.dumps(selector)}).{action}")

    def press(self, key):
        event = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key]}
        self.call("Input.dispatchKeyEvent", type="keyDown", text=chr(KEY_CODES[key]), **event)
        self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
