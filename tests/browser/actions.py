"""What a person does in one go, and a connection that a test can hold up. No click is ever repeated."""

from pathlib import Path

from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


def download(button):
    with button.page.expect_download() as started:
        button.click()
    return Path(started.value.path()).read_bytes()


def click_point(point):
    """A bar or marker. Plotly clicks what it last saw hovered, and looks only twenty times a second."""
    is_hovered = """point => {
        const chart = point.closest(".js-plotly-plot"), box = point.getBoundingClientRect();
        const x = box.x + box.width / 2, y = box.y + box.height / 2;
        const isUnderMouse = Math.hypot(x - window.mouseX, y - window.mouseY) < 2;
        return isUnderMouse && chart._hoverdata?.[0].pointNumber === point.__data__.i;
    }"""
    page = point.page
    page.evaluate("() => { onmousemove = (event) => { mouseX = event.clientX; mouseY = event.clientY } }")
    for _ in range(600):  # the page may still be scrolling
        page.mouse.move(0, 0)
        point.hover(force=True)
        page.wait_for_timeout(100)
        if point.evaluate(is_hovered):
            break
    page.mouse.down()
    page.mouse.up()


def click_cell(grid, x, y, **options):
    """A grid ignores a click until it has taken in that the mouse is over it, as a hand leaves it time to."""
    expect(grid.get_by_role("gridcell", include_hidden=True).first).to_be_attached()  # it has been drawn
    canvas = grid.locator(".dvn-scroller")
    canvas.hover(position={"x": x + 1, "y": y})
    grid.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestIdleCallback(done)))")
    canvas.click(position={"x": x, "y": y}, **options)


class Wire:
    """The page's connection to the server. Make it before `goto`."""

    def __init__(self, page):
        self.page, self.held = page, {}
        page.route_web_socket("**/stream", self._connect)

    def hold(self, side):
        """Keep back the messages to the "server" or to the "browser"."""
        self.held[side] = []

    def release(self, side):
        for message in self.held.pop(side):
            self.sides[side].send(message)

    def until_a_run_has_ended(self):
        """Of which the browser has heard nothing."""
        for _ in range(2400):
            if any(ForwardMsg.FromString(it).HasField("script_finished") for it in self.held["browser"]):
                return
            self.page.wait_for_timeout(50)
        raise AssertionError("the server did not run the page")

    def _connect(self, browser):
        self.sides = {"browser": browser, "server": browser.connect_to_server()}
        browser.on_message(lambda message: self._pass("server", message))
        self.sides["server"].on_message(lambda message: self._pass("browser", message))

    def _pass(self, side, message):
        if side in self.held:
            self.held[side].append(message)
        else:
            self.sides[side].send(message)
