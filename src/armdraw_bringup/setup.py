from pathlib import Path

from setuptools import find_packages, setup

NAME = "armdraw_bringup"
# These three folders are links to the top of the checkout.
SHIPPED = [
    path for name in ("config", "launch", "urdf") for path in sorted(Path(name).rglob("*.*"))
]

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={NAME: ["**/*.*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        *(
            (f"share/{NAME}/{path.parent}", [str(path)])
            for path in SHIPPED
            if path.suffix != ".pyc"
        ),
    ],
    extras_require={"test": ["pytest"]},
)
