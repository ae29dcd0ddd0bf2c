import os
import subprocess
import sys

import pytest

NODE = """
import os, sys
def main():
    print(os.getsid(0), os.getpgid(0) == os.getpid(), "marker" in sys.modules, sys.argv[1])
    sys.exit(2)
if __name__ == "__main__":
    main()
"""

HOST = """
import sys
from armdraw_bringup.processes import NodeSpec, Processes
sys.modules.update(dict.fromkeys(sys.argv[2:], sys))
node = NodeSpec("any", "node", arguments=("word",))
with Processes([node], same_session=sys.argv[1] == "True") as processes:
    processes.running["any"].wait()
    print(processes.refusal())
"""


@pytest.mark.parametrize(("same_session", "ros_has_run"), [(False, False), (True, True)])
def test_a_node_has_its_own_process_group_and_is_a_copy_only_of_a_host_without_ros(
    same_session, ros_has_run, tmp_path
):
    (tmp_path / "node.py").write_text(NODE)
    command = [sys.executable, "-c", HOST, str(same_session), "marker", *["rclpy"] * ros_has_run]
    session, *rest = subprocess.check_output(command, cwd=tmp_path, text=True).split()
    assert (int(session) == os.getsid(0)) == same_session
    assert rest == ["True", str(not ros_has_run), "word"]


TITLED = """
import os
from armdraw_bringup.processes import NodeSpec, Processes, prepare_titles
prepare_titles()
os.environ["FIRST"] = "set anew"
with Processes([NodeSpec("any", "titled")]) as processes:
    processes.running["any"].wait()
    print(processes.running["any"].last_words(1))
"""


def test_a_copy_shows_under_its_own_name_whichever_variable_the_host_has_set(tmp_path):
    node = "def main():\n    print(open('/proc/self/cmdline').read().split('\\0')[0])"
    (tmp_path / "titled.py").write_text(node)
    environment = {"FIRST": "given"} | dict(os.environ)
    command = [sys.executable, "-c", TITLED]
    assert subprocess.check_output(command, cwd=tmp_path, env=environment).strip() == b"titled"


def test_a_long_command_line_leaves_a_title_that_can_name_a_log_file():
    code = "from armdraw_bringup.processes import *; prepare_titles()\n"
    code += "print(setproctitle.getproctitle())"
    assert len(subprocess.check_output([sys.executable, "-c", code, "é" * 300])) < 220
