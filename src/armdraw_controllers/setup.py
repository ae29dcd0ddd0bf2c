from pathlib import Path

from setuptools import find_packages, setup

NAME = "armdraw_controllers"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={NAME: ["**/*.*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        *((f"share/{NAME}/{path.parent}", [str(path)]) for path in Path("config").glob("*/*.yaml")),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={
        "console_scripts": ["torque_node = armdraw_controllers.nodes.torque:main"],
        "armdraw.controllers": [
            "adaptive = armdraw_controllers.adaptive:Adaptive",
            "computed-torque = armdraw_controllers.computed_torque:ComputedTorque",
            "impedance = armdraw_controllers.impedance:Impedance",
            "pd = armdraw_controllers.pd:PD",
            "pd-gravity = armdraw_controllers.pd:PDGravity",
        ],
    },
)
