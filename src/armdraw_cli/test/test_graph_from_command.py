"""The graph's checks, on a graph that the armdraw command starts."""

import runpy
import signal
from pathlib import Path

import pytest

from armdraw_bringup.settings import SCHEMES

GraphChecks = runpy.run_path(str(Path(__file__).with_name("graph_checks.py")))["GraphChecks"]


class TestGraph(GraphChecks):
    @pytest.fixture(scope="class", params=SCHEMES)
    @classmethod
    def graph(cls, request, shared_armdraw, observer):
        command = shared_armdraw("up", "--scheme", request.param, "--fast")
        observer.until(lambda: "Ready" in command.output)
        yield request.param
        command.process.send_signal(signal.SIGINT)
        command.finish(130)

    @pytest.fixture(autouse=True)
    def given(self, graph, observer, tmp_path):
        self.scheme, self.observer, self.folder = graph, observer, tmp_path
