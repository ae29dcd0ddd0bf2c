"""Who may talk to the page's server. Every request goes to the test's own server on 127.0.0.1."""

import contextlib
import http.client
import queue
from urllib.parse import urlsplit

import pytest

from armdraw_model import load_cell
from armdraw_viewer.page import Page

UPGRADE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    "Sec-WebSocket-Version": "13",
}


@pytest.fixture(scope="module")
def served():
    cell = load_cell(robot="planar2")
    with contextlib.closing(Page(cell.urdf(), cell.paper_size, 0)) as page:
        yield page


def ask(page, path, headers, secret=True):
    address = urlsplit(page.url)
    port, path = address.port, address.path[:-1] * secret + path
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as client:
        client.request("GET", path, headers={k: v.format(port) for k, v in headers.items()})
        return client.getresponse()


@pytest.mark.parametrize("path", ["/", "/panel"])
@pytest.mark.parametrize(
    ("host", "origin", "status"),
    [
        ("127.0.0.1:{}", "http://127.0.0.1:{}", 101),
        ("localhost:9000", "http://localhost:9000", 101),  # Forwarded by ssh.
        ("127.0.0.1:{}", "https://other.example", 403),
        ("127.0.0.1:{}", "http://127.0.0.1:1", 403),
        ("127.0.0.1:{}", "null", 403),
        ("other.example:{}", "http://other.example:{}", 403),
        ("localhost.other.example", "http://localhost.other.example", 403),
    ],
)
def test_only_the_page_itself_may_open_a_websocket(served, path, host, origin, status):
    assert ask(served, path, UPGRADE | {"Host": host, "Origin": origin}).status == status


def test_the_page_is_served_under_its_own_name_only_and_in_no_other_site_s_frame(served):
    assert ask(served, "/", {"Host": "other.example:{}"}).status == 403
    page = ask(served, "/", {})
    assert page.status == 200
    assert "frame-ancestors 'self'" in page.getheader("Content-Security-Policy")


@pytest.mark.parametrize("path", ["/", "/panel", "/index.html", "/page.js", f"/{'0' * 32}/panel"])
@pytest.mark.parametrize("headers", [{}, UPGRADE])
def test_nothing_is_served_without_the_address_s_secret(served, path, headers):
    assert ask(served, path, headers, secret=False).status == 403


def test_the_browser_s_command_line_shows_only_a_ticket_that_works_once(served, monkeypatch):
    monkeypatch.setenv("BROWSER", "true")
    monkeypatch.setattr("webbrowser.open", (opened := queue.SimpleQueue()).put)
    served.announce()
    ticket, root = urlsplit(opened.get(timeout=60)).path, urlsplit(served.url).path
    assert root.strip("/") not in ticket
    assert ask(served, ticket, {}, secret=False).getheader("Location") == root
    assert ask(served, ticket, {}, secret=False).status == 403
    assert ask(served, "", {}).getheader("Location") == root
