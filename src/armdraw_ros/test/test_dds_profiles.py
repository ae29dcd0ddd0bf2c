"""The profiles for the two versions of Fast DDS."""

from importlib.resources import files
from xml.etree.ElementTree import canonicalize


def test_they_differ_only_in_the_renamed_tag():
    second, third = (
        canonicalize(files("armdraw_ros").joinpath(name).read_text(), strip_text=True)
        for name in ("fastdds.xml", "fastdds3.xml")
    )
    assert third == second.replace("heartbeatPeriod", "heartbeat_period")
