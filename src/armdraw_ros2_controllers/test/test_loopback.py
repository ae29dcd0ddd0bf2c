"""The library that keeps the driver's ports on loopback."""

import os
import subprocess
import sys
from pathlib import Path

PROGRAM = """
import socket
TCP, UDP = socket.SOCK_STREAM, socket.SOCK_DGRAM
for kind, host in (TCP, ""), (TCP, "127.0.0.2"), (UDP, ""):
    with socket.socket(type=kind) as unused:
        unused.bind((host, 0))
        print(unused.getsockname()[0])
"""


def test_only_a_server_on_every_interface_is_moved(tmp_path):
    source, library = Path(__file__).parents[1] / "loopback/bind_to_loopback.cpp", tmp_path / "l.so"
    flags = ["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror"]
    subprocess.run(["c++", *flags, source, "-o", library], check=True)
    env = {**os.environ, "LD_PRELOAD": str(library)}
    bound = subprocess.check_output([sys.executable, "-S", "-c", PROGRAM], env=env, text=True)
    assert bound.split() == ["127.0.0.1", "127.0.0.2", "0.0.0.0"]
