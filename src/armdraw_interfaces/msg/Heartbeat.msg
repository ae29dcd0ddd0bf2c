# A sign of life from the node that commands the arm.
uint8 IDLE=0
uint8 MOVING=1
uint8 GONE=2  # Its last message.
uint8 state
