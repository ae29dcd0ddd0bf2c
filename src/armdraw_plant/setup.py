from pathlib import Path

from setuptools import find_packages, setup

NAME = "armdraw_plant"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={NAME: ["**/*.*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        *((f"share/{NAME}/{path.parent}", [str(path)]) for path in Path("config").glob("*/*.*")),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={"console_scripts": ["plant_node = armdraw_plant.plant_node:main"]},
)
