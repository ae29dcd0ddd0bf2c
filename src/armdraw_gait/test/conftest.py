import numpy as np
import pytest

from armdraw_gait.analysis import Method, analyse
from armdraw_gait.example import MASS, write_example
from armdraw_gait.loading import load_trial
from armdraw_gait.options import GaitOptions


@pytest.fixture(scope="session")
def example_files(tmp_path_factory):
    return write_example(tmp_path_factory.mktemp("example"))


@pytest.fixture(scope="session")
def example_tables(example_files):
    return [np.genfromtxt(path, delimiter=",", names=True) for path in example_files]


@pytest.fixture
def walk(example_tables):
    """The synthetic trial's markers and forces, as columns by name that a test may change."""
    return [{name: table[name].copy() for name in table.dtype.names} for table in example_tables]


@pytest.fixture
def solve(tmp_path):
    """Analyse markers and forces, each given as columns by name or as a file's text or bytes."""

    def solve(markers, forces, /, mass=MASS, method=None, **options):
        paths = tmp_path / "markers.csv", tmp_path / "forces.csv"
        for path, content in zip(paths, (markers, forces), strict=True):
            if isinstance(content, dict):
                values = np.column_stack(list(content.values()))
                np.savetxt(path, values, "%.12g", ",", header=",".join(content), comments="")
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return analyse(load_trial(*paths, GaitOptions(**options)), mass, method or Method())

    return solve


@pytest.fixture(scope="session")
def assert_as_example(example_files):
    """Assert that an analysis has every column of the untouched synthetic trial's."""
    expected = analyse(load_trial(*example_files), MASS, Method()).columns()

    def check(analysis, share=1e-6):
        for name, column in analysis.columns().items():
            tolerance = share * np.ptp(expected[name])
            np.testing.assert_allclose(column, expected[name], rtol=0, atol=tolerance, err_msg=name)

    return check


@pytest.fixture
def lab_walk(walk):
    """Markers (n, 4, 3) and the centre of pressure in mm, and the force in N, with z up."""
    markers, forces = walk
    points = [
        (markers[f"{name}_x"], 0 * markers["time_s"], markers[f"{name}_y"])
        for name in ("hip", "knee", "ankle", "mt5")
    ]
    zero = 0 * forces["fx"]
    force = np.column_stack([forces["fx"], zero, forces["fy"]])
    point = 1e3 * np.column_stack([forces["cop_x"], zero, zero])
    return 1e3 * np.transpose(points, (2, 0, 1)), force, point
