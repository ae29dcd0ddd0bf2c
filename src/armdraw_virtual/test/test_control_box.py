"""The virtual robot's decisions, on a counted clock, with the test in the driver's place."""

import struct

import numpy as np
import pytest

from armdraw_common.errors import Refusal, RunFailure
from armdraw_model import load_arm, load_cell
from armdraw_model.catalog import robot_names
from armdraw_model.dynamics import Dynamics
from armdraw_plant.plant_settings import PlantSettings, load_plant_settings
from armdraw_virtual.buttons import Keyboard
from armdraw_virtual.control_box import ControlBox, State
from armdraw_virtual.identity import identity_of
from armdraw_virtual.primary import PrimarySession
from armdraw_virtual.readings import Sensors

IDLE, SERVOJ, SPEEDJ, FORWARD, FREEDRIVE, TORQUE = 0, 1, 2, 3, 6, 8
BASE = np.eye(6)[0]


class Bench:
    """A robot whose program is playing and connected."""

    def __init__(self, robot="ur5", plant=None, timeout=0.0):
        self.said = []
        self.cell = load_cell(robot=robot)
        self.home = np.array(self.cell.arm.home)
        self.period = 1 / self.cell.arm.rate_hz
        self.box = ControlBox(
            self.cell, plant or PlantSettings(), self.home, timeout, self.said.append
        )
        self.cycles = 0
        self.box.play()
        self.box.program.connected = True

    @property
    def q(self):
        return self.box.motion.plant.q

    @property
    def v(self):
        return self.box.motion.plant.v

    def send(self, mode, values=(0,) * 6, timeout_ms=40):
        whole = [round(1e6 * value) for value in values]
        self.box.program.hear(struct.pack(">8i", timeout_ms, *whole, mode))

    def tick(self, cycles=1):
        self.cycles += cycles
        self.box.tick(self.cycles * self.period)

    def run(self, seconds, mode=None, values=(0,) * 6):
        """Let time pass. As the driver does, send only while the program plays or is pausing."""
        for _ in range(round(seconds / self.period)):
            if mode is not None and self.box.state in (State.PLAYING, State.PAUSING):
                self.send(mode, values() if callable(values) else values)
            self.tick()

    def turn_base(self, speed, seconds):
        """Stream a steady turn from home, and return the last target."""
        self.run(seconds, SERVOJ, lambda: self.home + BASE * speed * self.cycles * self.period)
        return self.home + BASE * speed * (self.cycles - 1) * self.period

    def jog(self, q):
        self.box.jog(q)
        self.run(0.7, IDLE if self.box.state != State.PLAYING else FREEDRIVE)
        assert self.box.at_rest


@pytest.mark.parametrize(("robot", "limit"), [("ur5", 0.16), ("ur5e", 0.04)])
def test_a_step_is_obeyed_up_to_the_limit(robot, limit):
    bench = Bench(robot)
    bench.run(0.1, SERVOJ, bench.home + BASE * (limit + 0.001))
    assert bench.q == pytest.approx(bench.home, abs=1e-9)
    assert sum("Speed limit" in line for line in bench.said) == 1
    bench.run(0.7, SERVOJ, bench.home + BASE * (limit - 0.001))
    assert bench.q == pytest.approx(bench.home + BASE * (limit - 0.001), abs=2e-5)


def test_the_first_read_waits_for_ever_and_each_message_times_the_next():
    bench = Bench()
    bench.run(3)
    bench.send(IDLE, timeout_ms=1000)
    bench.run(1)
    bench.send(SERVOJ, bench.home)
    bench.run(0.048)
    assert bench.box.state == State.PLAYING
    bench.tick()
    assert bench.box.state == State.STOPPED
    assert "nothing for 40 ms" in bench.box.message


def test_a_longer_timeout_replaces_the_drivers():
    bench = Bench(timeout=0.4)
    bench.send(SERVOJ, bench.home)
    bench.run(0.4)
    assert bench.box.state == State.PLAYING
    bench.run(0.024)
    assert "nothing for 400 ms" in bench.box.message


def test_neither_a_pause_nor_the_robots_own_stall_is_the_drivers_silence():
    bench = Bench()
    bench.run(0.1, SERVOJ, bench.home)
    bench.tick(100)
    bench.box.pause()
    bench.run(2, SERVOJ, bench.home)
    assert (bench.box.state, bench.box.scaling) == (State.PAUSED, 0)
    bench.box.play()
    bench.run(0.2, SERVOJ, bench.home)
    assert (bench.box.state, bench.box.scaling) == (State.PLAYING, 1)


def test_a_missed_cycle_goes_on_at_the_present_speed():
    bench = Bench()
    bench.turn_base(0.2, 0.4)
    before = bench.q
    bench.run(0.032)
    assert bench.q - before == pytest.approx(BASE * 0.2 * 0.032, abs=2e-5)


@pytest.mark.parametrize("who", ["driver", "robot"])
def test_a_stall_on_a_busy_computer_does_not_jolt_the_arm(who):
    bench = Bench("ur5e", timeout=1.0)
    bench.turn_base(0.2, 0.2)
    if who == "driver":
        bench.run(0.3)
    else:
        bench.send(SERVOJ, bench.home + BASE * 0.2 * 0.2)
        bench.tick(150)
    for _ in range(30):
        target = bench.turn_base(0.2, bench.period)
        assert bench.v == pytest.approx(BASE * 0.2, abs=0.01)
    assert bench.q == pytest.approx(target, abs=0.2 * 0.015)


@pytest.mark.parametrize("end", ["stop", "protective_stop", "idle"])
def test_a_motion_ends_by_braking(end):
    bench = Bench()
    last = bench.turn_base(0.4, 0.4)
    if end != "idle":
        getattr(bench.box, end)()
    bench.run(0.4, IDLE)
    assert bench.box.at_rest
    assert (bench.q - last)[0] == pytest.approx(0.4**2 / (2 * 4.0), abs=0.4 * bench.period)


@pytest.mark.parametrize("halt", ["pause", "protective_stop"])
@pytest.mark.parametrize(("mode", "lands"), [(SERVOJ, 0.0), (IDLE, 0.1)])
def test_after_a_jog_play_moves_the_arm_only_if_the_driver_kept_a_target(halt, mode, lands):
    bench = Bench()
    bench.run(0.1, SERVOJ, bench.home)
    getattr(bench.box, halt)()
    bench.run(0.3, SERVOJ, bench.home)
    assert bench.box.program.connected
    bench.jog(bench.home + 0.1 * BASE)
    bench.box.unlock()
    bench.box.play()
    bench.run(0.7, mode, bench.home)
    assert bench.q == pytest.approx(bench.home + lands * BASE, abs=2e-5)


def test_a_protective_stop_must_be_unlocked_before_play():
    bench = Bench()
    bench.box.protective_stop()
    with pytest.raises(Refusal, match="Unlock"):
        bench.box.play()
    bench.box.unlock()
    bench.run(0.2)
    assert bench.box.state == State.PAUSED


def test_a_playing_program_lets_a_person_move_the_arm_only_in_freedrive():
    bench = Bench()
    with pytest.raises(Refusal, match="freedrive"):
        bench.box.jog(bench.home + 0.1 * BASE)
    bench.send(FREEDRIVE, 1e-6 * BASE)
    bench.jog(bench.home + 0.1 * BASE)
    bench.run(0.1, IDLE, [-2000.0] * 6)  # Idle messages carry uninitialised memory.
    assert bench.q == pytest.approx(bench.home + 0.1 * BASE, abs=2e-5)
    with pytest.raises(Refusal, match="freedrive"):
        bench.box.jog(bench.home)


def test_torques_exclude_gravity():
    bench = Bench("ur5e")
    bench.run(0.1, TORQUE)
    assert bench.q == pytest.approx(bench.home, abs=1e-6)
    acceleration = np.array([0.5, -0.2, 0.3, 1.0, -1.0, 0.4])
    bench.run(0.05, TORQUE, Dynamics(bench.cell).mass_matrix(bench.home) @ acceleration)
    assert bench.v == pytest.approx(0.05 * acceleration, rel=0.01)


@pytest.mark.parametrize(("scale", "turns"), [(None, True), (0.0, False)])
def test_most_friction_is_cancelled_under_torque(scale, turns):
    bench = Bench("ur5e", PlantSettings(coulomb_friction_nm=4.0))
    if scale is not None:
        bench.box.program.hear_command(struct.pack(">28i", 11, *[0] * 27))
    bench.run(0.1, TORQUE, 2.0 * BASE)
    assert (bench.v[0] > 0.02) == turns


def test_a_runaway_under_torque_ends_in_a_protective_stop():
    bench = Bench("ur5e")
    bench.run(1.3, TORQUE, 10 * np.eye(6)[5])
    assert bench.box.protective_stopped and bench.box.at_rest
    assert "wrist_3_joint" in bench.box.message


def test_the_slider_slows_a_commanded_speed():
    bench = Bench()
    bench.box.set_slider(0.5)
    bench.run(0.2, SPEEDJ, 0.4 * BASE)
    assert bench.v == pytest.approx(0.2 * BASE, abs=1e-3)


def test_a_message_may_arrive_in_pieces_and_an_unknown_mode_ends_the_program():
    program = Bench().box.program
    message = struct.pack(">8i", 40, *[0] * 6, 4)
    program.hear(message[:13])
    with pytest.raises(RunFailure, match="no control mode 4"):
        program.hear(message[13:])


def test_a_payload_is_reported_back_after_its_program_has_ended():
    box = Bench().box
    box.program.hear_command(struct.pack(">28i", 1, 1_500_000, 0, 0, 50_000, *[0] * 23))
    box.stop()
    readings = Sensors(box).read()
    assert (readings["payload"], readings["payload_cog"]) == ([1.5], [0, 0, 0.05])


def test_readings_never_repeat_on_an_ideal_arm_at_rest():
    sensors = Sensors(Bench().box)
    first, second = sensors.read(), sensors.read()
    for name in ("actual_q", "actual_current"):
        assert first[name] != second[name]


def test_keys_jog_the_pen_along_the_paper_and_a_joint_alone():
    bench = Bench(plant=load_plant_settings("realistic"))
    keyboard = Keyboard(bench.box)
    for key in "s---x>>z,":
        keyboard.press(key)
    bench.run(1)
    assert bench.box.at_rest and bench.box.slider == 0.7
    moved = bench.cell.pen_pose(bench.q) - bench.cell.pen_pose(bench.home)
    assert moved[:3, 3] == pytest.approx([0.02, 0, -0.001], abs=5e-5)
    before = bench.q
    for key in "3<":
        keyboard.press(key)
    bench.run(1)
    assert bench.q - before == pytest.approx([0, 0, -0.1, 0, 0, 0], abs=1e-4)


@pytest.mark.parametrize("q", [[0.0] * 5, [7.0] * 6, [np.nan] * 6])
def test_a_jog_to_no_real_pose_is_refused(q):
    box = Bench().box
    box.stop()
    with pytest.raises(Refusal, match="6 angles"):
        box.jog(q)


ELSEWHERE = "".join(
    f'\topen("192.0.2.1", 50001, "{name}_socket")\n'
    for name in ("trajectory", "script_command", "reverse")
)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("movej([0, 0, 0, 0, 0, 0])", "runs only"),
        ("def wave():\n  if True:\n    movej([0, 0, 0, 0, 0, 0])\n  end\nend", "runs only"),
        (f"def far():\n{ELSEWHERE}\t# NODE_CONTROL_LOOP_ENDS\nend", "stays on this computer"),
    ],
)
def test_other_scripts_are_not_run_and_the_robot_says_so_once(text, complaint):
    bench = Bench()
    bench.box.stop()
    bench.said.clear()
    session = PrimarySession(bench.box)
    for line in text.encode().split(b"\n"):
        session.hear_line(line)
    assert bench.box.state == State.STOPPED
    assert len(bench.said) == 1 and complaint in bench.said[0]


def test_the_drivers_greeting_draws_no_complaint():
    bench = Bench()
    bench.said.clear()
    session = PrimarySession(bench.box)
    for line in (b"sec urscript_interface_initialization:", b'textmsg("hello")', b"end"):
        session.hear_line(line)
    assert bench.box.state == State.PLAYING and not bench.said


def test_every_ur_has_an_identity_of_its_own_series():
    for name in robot_names("has_driver"):
        major = identity_of(load_arm(name)).version[0]
        assert major == (3 if name in ("ur3", "ur5", "ur10") else 5), name


def send_swing(bench, duration=0.4):
    """Start a cubic turn of the base by 0.05 rad, as the passthrough controller does."""
    program = bench.box.program
    program.hear(struct.pack(">8i", 200, 1, 1, 0, 0, 0, 0, FORWARD))
    point = [*(bench.home + 0.05 * BASE), *[0] * 12, duration]
    program.hear_points(struct.pack(">21i", *(round(1e6 * value) for value in point), 1, 51))
    return program


@pytest.mark.parametrize("robot", ["ur5", "ur5e"])
def test_queued_points_are_played_with_no_lag_while_the_driver_is_silent(robot):
    bench = Bench(robot, PlantSettings(servo_lag_s=0.03))
    program = send_swing(bench)
    bench.run(0.2)
    assert bench.q == pytest.approx(bench.home + 0.025 * BASE, abs=2e-5)
    assert program.take_reply() == b""
    bench.run(0.4, FORWARD)
    assert bench.q == pytest.approx(bench.home + 0.05 * BASE, abs=2e-5)
    assert program.take_reply() == struct.pack(">i", 0)
    assert bench.box.at_rest


def test_a_cancel_brakes_the_arm_and_is_answered_once_it_stands():
    bench = Bench()
    program = send_swing(bench)
    bench.run(0.2)
    program.hear(struct.pack(">8i", 200, -1, 0, 0, 0, 0, 0, FORWARD))
    bench.run(0.024, FORWARD)
    assert program.take_reply() == b""
    bench.run(0.2, FORWARD)
    assert program.take_reply() == struct.pack(">i", 1)
    braking = (1.5 * 0.05 / 0.4) ** 2 / (2 * 4.0)
    assert bench.q == pytest.approx(bench.home + (0.025 + braking) * BASE, abs=5e-5)


def test_a_patient_robot_reports_each_stall_that_would_have_ended_a_real_program():
    bench = Bench(timeout=5.0)
    for stall in (0.032, 0.12, 0.4, 0.0):
        bench.run(0.08, SERVOJ, bench.home)
        bench.run(stall)
    reports = [line for line in bench.said if "would have ended its program after 40 ms" in line]
    assert [line.split()[5] for line in reports] == ["120", "400"]
    assert bench.box.stalls == pytest.approx([0.12, 0.4])
