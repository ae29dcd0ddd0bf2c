import threading

import pytest

from armdraw_core.stepper import Abandoned, Stepper, next_tick


class Counted(Stepper):
    def __init__(self):
        self.time = 0.0
        super().__init__(lambda: self.time)

    def run(self, steps, period=0.1):
        for _ in range(steps):
            self.time += period
            self.step()


def test_a_wait_times_out_by_the_time_spent_listening():
    stepper = Counted()
    task = stepper.start(stepper.until(lambda: False, 1.0))
    stepper.run(1)
    stepper.run(1, period=60.0)
    stepper.run(7)
    assert not task.done
    stepper.run(1)
    assert (task.done, task.result) == (True, False)


@pytest.mark.parametrize("from_inside", [False, True])
def test_a_cancelled_task_runs_its_finally_and_nothing_else(from_inside):
    stepper, seen = Counted(), []

    async def work():
        try:
            if from_inside:
                task.cancel()
            await next_tick()
            seen.append("went on")
        finally:
            seen.append("left")

    task = stepper.start(work())
    stepper.run(1)
    task.cancel()
    stepper.run(2)
    assert seen == ["left"]


def test_a_tasks_exception_reaches_the_caller_of_step():
    stepper = Counted()
    stepper.start(stepper.until(lambda: 1 / 0))
    with pytest.raises(ZeroDivisionError):
        stepper.run(1)


def test_slow_work_can_be_given_up_while_it_runs():
    stepper, release = Counted(), threading.Event()
    stepper.start(stepper.in_thread(release.wait, lambda: stepper.time > 0.25))
    stepper.run(2)
    with pytest.raises(Abandoned):
        stepper.run(1)
    release.set()
