"""Fixtures and collection rules for every package's tests."""

import faulthandler
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

# colcon runs a package's tests from its folder, with its dependencies only, but the fixtures and
# the shipped files are armdraw_bringup's. So there, tests and nodes use this checkout's sources.
SOURCES = [
    str(setup.parent) for setup in sorted(Path(__file__).resolve().parent.glob("src/*/setup.py"))
]
if str(Path.cwd()) in SOURCES:
    sys.path[:0] = SOURCES
    os.environ["PYTHONPATH"] = os.pathsep.join([*SOURCES, os.environ.get("PYTHONPATH", "")])

sys.path.append(str(Path(__file__).with_name("testing")))
pytest.register_assert_rewrite("driver_client", "graph_checks", "observer")


TERMINAL = pytest.StashKey[int]()


def pytest_configure(config):
    config.stash[TERMINAL] = os.dup(2)  # During a test, pytest captures the standard error.


@pytest.hookimpl(optionalhook=True)
def pytest_timeout_set_timer(item, settings):
    """End the worker soon after a test's timeout, which a deadlock in native code ignores."""
    faulthandler.dump_traceback_later(
        settings.timeout + 10, file=item.config.stash[TERMINAL], exit=True
    )


@pytest.hookimpl(optionalhook=True)
def pytest_timeout_cancel_timer():
    faulthandler.cancel_dump_traceback_later()


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(module_path, parent):
    """Leave only launch tests to launch_testing, which takes one file's skip for a whole run's."""
    if b"generate_test_description" not in module_path.read_bytes():
        return pytest.Module.from_parent(parent, path=module_path)
    return None


@pytest.fixture(scope="module")
def ros_domain():
    """A ROS domain on loopback that nothing else uses, set in the environment."""
    from spare_domain import spare_domain

    with spare_domain() as domain:
        yield domain


@pytest.fixture
def ros_node(ros_domain):
    """A plain node on the tests' domain. It runs only while the test spins its ``executor``."""
    rclpy = pytest.importorskip("rclpy")
    from rclpy.executors import SingleThreadedExecutor

    context = rclpy.Context()
    context.init(args=[])
    node = rclpy.create_node("test", context=context)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    yield node
    executor.shutdown()
    node.destroy_node()
    context.shutdown()


@pytest.fixture
def plots(monkeypatch):
    """The figures of every page that a test writes. They are not rendered, as that is slow."""
    figures = []
    monkeypatch.setattr(
        "armdraw_metrics.reports.page._data_uri", lambda f: figures.append(f) or "data:,"
    )
    return figures


@pytest.fixture
def unspaced_plots(monkeypatch):
    """Render every figure, but skip Matplotlib's spacing of it, which takes as long again."""
    monkeypatch.setattr("matplotlib.layout_engine.ConstrainedLayoutEngine.execute", lambda *_: None)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if not found:
        pytest.skip("Chromium is not installed.")
    playwright.expect.set_options(timeout=90_000)
    with playwright.sync_playwright() as driver:
        camera = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
        yield driver.chromium.launch(
            executable_path=found, args=["--enable-unsafe-swiftshader", *camera]
        )


@pytest.fixture
def page(browser):
    """A page that must stay off the network."""
    page = browser.new_page(viewport={"width": 640, "height": 400})
    page.set_default_timeout(90_000)
    outside = []
    page.route(re.compile(r"https?://(?!127\.0\.0\.1)"), lambda r: (outside.append(r), r.abort()))
    yield page
    page.close()
    assert not outside
