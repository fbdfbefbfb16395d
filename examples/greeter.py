"""Greets whoever engages with a running head, by saying the WAV file that it is given."""

import sys

from icu_gaze import Robot

with Robot() as robot:
    visitor = robot.wait_for_engagement()
    print("here:", [person.id for person in robot.people()])
    robot.set_state("listening", partner=visitor)
    robot.feel("happy")
    robot.nod()
    robot.say(sys.argv[1], play="--mute" not in sys.argv)
    robot.look((1.0, -1.0, 1.4), duration=1.5)  # the way in
