import numpy as np
import pytest

from armdraw_artwork.drawing import Drawing
from armdraw_model import load_cell
from armdraw_trajectories.options import DrawingOptions
from armdraw_trajectories.planner import plan_path
from armdraw_trajectories.sources import load_drawing


@pytest.fixture(scope="session")
def cell():
    return load_cell()


@pytest.fixture(scope="session")
def path_of(cell):
    """Times a shape by name, or one stroke given in metres."""

    def plan(what, cell=cell, **options):
        options = DrawingOptions(**options)
        if isinstance(what, str):
            return plan_path(load_drawing(what, options, cell.paper_size), options, cell)
        return plan_path(Drawing([np.array(what, float)], [""]), options, cell)

    return plan
