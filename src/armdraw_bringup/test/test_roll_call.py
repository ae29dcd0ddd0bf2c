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
    assert roll.hang(["drawing_server", "metrics_logger"], 5.0) is None
    assert roll.hang(["drawing_server", "metrics_logger"], 9.5) is None
    assert roll.hang(["drawing_server", "metrics_logger"], 10.5) == (
        "watchdog",
        "The watchdog node hangs.",
    )


def test_a_node_that_is_slow_to_start_does_not_hang():
    roll = RollCall()
    assert not any(roll.hang([], now) for now in range(100))


def test_the_nodes_of_another_command_may_come_and_go():
    roll = RollCall(["plant"])
    assert roll.hang(["plant", *CALLED], 0.0) is None
    assert not any(roll.hang(["plant"], now) for now in range(1, 100))


def test_names_lost_over_our_own_suspension_are_no_hang_and_the_rest_are_still_followed():
    roll = RollCall()
    assert roll.hang(CALLED, 0.0) is None
    assert roll.hang(CALLED, 35.0) is None
    assert not any(roll.hang(["watchdog"], now) for now in range(36, 100))
    assert roll.hang([], 100.0) is None
    assert roll.hang([], 106.0) == ("watchdog", "The watchdog node hangs.")
