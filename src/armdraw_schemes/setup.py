from setuptools import find_packages, setup

NAME = "armdraw_schemes"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={NAME: ["**/*.*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={
        "console_scripts": [
            "scheme = armdraw_schemes.nodes.scheme:main",
            "watchdog = armdraw_schemes.nodes.watchdog:main",
        ],
        "armdraw.schemes": [
            "jacobian-transpose = armdraw_schemes.laws.jacobian_transpose:JacobianTranspose",
            "resolved-rate = armdraw_schemes.laws.resolved_rate:ResolvedRate",
        ],
    },
)
