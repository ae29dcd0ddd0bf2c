"""The studio's real node, with its planning process, spoken to as its page would."""

import json
import os
import re
import subprocess
import sys
from urllib.parse import urljoin

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

pytest.importorskip("rclpy")

PATIENCE = 120
LINE = b"""<svg xmlns="http://www.w3.org/2000/svg" width="2cm" height="2cm" viewBox="0 0 20 20">
<path d="M0 0H20" stroke="black"/></svg>"""


def test_it_needs_its_token_plans_an_upload_and_leaves_nothing_when_it_is_killed(ros_domain):
    command = [sys.executable, "-m", "armdraw_viewer.studio_node", "--ros-args", "-p", "port:=0"]
    environment = os.environ | {"BROWSER": "true"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as node:
        try:
            page = "ws" + re.search(r"://127\.0\.0\.1:\S+", node.stdout.readline())[0]
            with pytest.raises(InvalidStatus, match="403"):
                connect(urljoin(page, "/panel"), open_timeout=PATIENCE, proxy=None)
            with connect(urljoin(page, "panel"), open_timeout=PATIENCE, proxy=None) as panel:
                panel.send(b'{"do": "upload", "name": "line.svg"}\n' + LINE)
                state = {"step": {"heading": ""}}
                while state["step"]["heading"] not in ("Ready to draw", "This cannot be drawn"):
                    state |= json.loads(panel.recv(PATIENCE))
            assert state["label"]["figures"].startswith("20 × 0 mm · 1 stroke · ")
        finally:
            node.kill()
        node.communicate(timeout=PATIENCE)  # The planning process holds this pipe until it ends.
