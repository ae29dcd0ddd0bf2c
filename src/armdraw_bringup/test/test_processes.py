import os

import pytest

from armdraw_bringup.graph import NodeSpec
from armdraw_bringup.processes import Processes


@pytest.mark.parametrize("give_way", [False, True])
def test_nodes_that_give_way_share_our_session_but_not_our_ctrl_c(give_way):
    with Processes([NodeSpec("any", "this")], give_way) as processes:
        [(_, process, _)] = processes._running
        assert (os.getsid(process.pid) == os.getsid(0)) == give_way
        assert os.getpgid(process.pid) == process.pid
