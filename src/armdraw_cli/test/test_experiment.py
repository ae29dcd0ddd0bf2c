"""The controller experiment's graph, started without launch, against the lab's own loop."""

import pytest

from armdraw_bringup.experiment import Experiment
from armdraw_common.errors import Refusal
from armdraw_labs.labs import pd_vs_ct


def test_the_logger_gives_the_labs_costs(ros_domain, tmp_path):
    gains = {"kp": [150, 60], "kd": [25, 12]}
    experiment = Experiment(**gains, controllers="pd,computed-torque", fast=True, out=str(tmp_path))
    folder = experiment.prepare()
    for law in experiment.controllers:
        experiment.run_stage(law, folder)
    results = experiment.report(folder)
    lab = pd_vs_ct.run(pd_vs_ct.Options(**gains)).results
    for law, expected in ((law, lab[law]) for law in experiment.controllers):
        assert results[law]["J_max"] == pytest.approx(expected["J_max"], rel=1e-3)
        assert results[law]["J_tau"] == pytest.approx(expected["J_tau"], rel=0.01)
        # The first error of 0.5 rad counts for a cycle of 8 ms, and not for a step of 1 ms.
        assert results[law]["J_e"] == pytest.approx(expected["J_e"], abs=0.5**2 * 0.004)
        assert f"Torques under {law}" in (folder / "report.html").read_text()


@pytest.mark.parametrize(("controllers", "cause"), [("pd,pid", "pid"), ("pd,pd", "twice")])
def test_a_wrong_list_of_controllers_leaves_no_folder(tmp_path, controllers, cause):
    with pytest.raises(Refusal, match=cause):
        Experiment(controllers=controllers, out=str(tmp_path / "out")).prepare()
    assert not (tmp_path / "out").exists()
