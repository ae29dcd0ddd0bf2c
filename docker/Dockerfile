# ROS 2 Jazzy with ur_robot_driver, RViz and armdraw. Build from the top of the checkout:
#   docker build -f docker/Dockerfile -t armdraw .
FROM ros:jazzy-ros-base

WORKDIR /opt/armdraw
COPY . .

# MuJoCo has no Ubuntu package, so it comes from requirements/ with the other pinned libraries.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends g++ python3-dev python3-venv \
    && rosdep update --rosdistro jazzy \
    && rosdep install --yes --rosdistro jazzy --from-paths src --ignore-src \
        --skip-keys python3-mujoco-pip \
    && rm -rf /var/lib/apt/lists/*

RUN . /opt/ros/jazzy/setup.sh && PIP_NO_CACHE_DIR=1 UV_NO_CACHE=1 ./armdraw --help

# Run folders and cell files go here.
WORKDIR /data
ENTRYPOINT ["/opt/armdraw/docker/entrypoint.sh"]
CMD ["armdraw", "--help"]
