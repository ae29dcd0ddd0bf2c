# armdraw beside URSim, Universal Robots' simulator of a UR5e's controller and teach pendant.
# docs/install.md says how to use it.
name: armdraw

services:
  ursim:
    image: universalrobots/ursim_e-series
    environment:
      ROBOT_MODEL: UR5
    ports:
      - 127.0.0.1:6080:6080  # The teach pendant, in a browser.
    volumes:
      - ./ursim/urcaps:/urcaps
      - ./ursim/programs:/ursim/programs

  armdraw:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    image: armdraw
    # On URSim's own network interface, the robot and the driver are both at 127.0.0.1.
    network_mode: service:ursim
    init: true
    stdin_open: true
    tty: true
    environment:
      DISPLAY: ${DISPLAY:-}
      ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST
    volumes:
      - ../runs:/data
      - /tmp/.X11-unix:/tmp/.X11-unix:ro
    command: bash
