"""What the user's keys and answers mean."""

import pytest

from armdraw_bringup.dialogue import Dialogue


class Person:
    """A terminal at which ``keys`` wait to be read. None is the end of the input."""

    def __init__(self, arming="ask", has_keys=True):
        self.has_keys, self.keys, self.time, self.said = has_keys, "", 0.0, []
        self.dialogue = Dialogue(self, arming, lambda: self.time, "/left")

    def say(self, text):
        self.said.append(text)

    def show(self, phase, progress):
        pass

    def typed(self):
        keys, self.keys = self.keys, None if self.keys is None else ""
        return keys

    def sees(self, phase, waited=False):
        self.dialogue.show(phase, 0.5, "", waited)
        return self

    def types(self, keys, after=1.0):
        self.keys, self.time = keys, self.time + after
        return self.dialogue.service_to_call()


@pytest.mark.parametrize("key", [" ", "p", "\n"])
def test_three_keys_pause_and_only_space_continues(key):
    person = Person().sees("drawing")
    assert person.types(key) == "pause"
    assert person.sees("paused").types(key) == ("continue" if key == " " else "")
    assert "/left/continue" in person.said[-1]


def test_a_space_that_was_meant_to_pause_does_not_end_a_change_of_pen():
    assert Person().sees("paused").types(" ", after=0.1) == ""


@pytest.mark.parametrize(
    ("answer", "armed"), [("y\n", True), (" YES\n", True), ("\n", False), (None, False)]
)
def test_only_a_yes_arms(answer, armed):
    person = Person().sees("unarmed")
    assert person.types(answer) == ("arm" if armed else "")
    assert person.dialogue.declined != armed


def test_an_answer_arms_once():
    person = Person().sees("unarmed")
    assert person.types("y\n") == "arm"
    assert person.sees("drawing").sees("unarmed").types("") == ""


@pytest.mark.parametrize("arming", ["yes", "ask"])
def test_an_approval_from_before_play_does_not_count(arming):
    person = Person(arming, has_keys=False)
    person.keys = "y\n"
    assert person.sees("unarmed", waited=True).dialogue.service_to_call() == ""
    assert person.types("y\n") == "arm"
