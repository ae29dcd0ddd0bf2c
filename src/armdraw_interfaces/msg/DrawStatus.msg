# What a drawing is doing now.
string IDLE=idle
string PLANNING=planning
string UNARMED=unarmed  # Checked, and waiting for a call to /arm.
string APPROACHING=approaching
string DRAWING=drawing
string STALLED=stalled  # The robot's speed scaling is zero.
string PAUSED=paused    # The pen is up, until a call to /continue.
string STOPPING=stopping
string REPORTING=reporting
string phase
float64 progress  # 0 to 1, by planned time
uint32 stroke     # How many strokes have been begun.
uint32 strokes
string message    # For the user, where the phase needs explaining.
string pen        # The pen in use or, during a change of pen, the one to put in.
bool waited       # Somebody pressed Play after this goal was sent, so ask again before arming.
string outcome    # While idle, how the last drawing ended. Then message is its cause.
string directory  # The run folder of this drawing or, while idle, of the last.
