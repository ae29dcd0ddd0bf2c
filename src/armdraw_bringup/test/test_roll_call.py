from armdraw_bringup.graph import describe
from armdraw_bringup.roll_call import CALLED, RollCall
from armdraw_bringup.settings import Settings


def test_every_name_called_is_a_node_of_the_graph():
    assert set(CALLED) < {node.name for node in describe(Settings(), Settings().checked_cell())}


def test_a_node_hangs_once_it_has_been_absent_for_longer_than_an_exit_takes():
    roll = RollCall()
    assert roll.hang(CALLED, 0.0) is None
    assert roll.hang(["drawing_server", "metrics_logger"], 4.0) is None
    assert roll.hang(CALLED, 4.5) is None
    assert roll.hang(["drawing_server", "metrics_logger"], 9.0) is None
    assert roll.hang(["drawing_server", "metrics_logger"], 10.0) == (
        "watchdog",
        "The watchdog node hangs.",
    )


def test_a_node_that_is_slow_to_start_does_not_hang():
    roll = RollCall()
    assert roll.hang([], 0.0) is None
    assert roll.hang([], 100.0) is None


def test_the_nodes_of_another_command_may_come_and_go():
    roll = RollCall(["plant"])
    assert roll.hang(["plant", *CALLED], 0.0) is None
    assert roll.hang(["plant"], 100.0) is None
