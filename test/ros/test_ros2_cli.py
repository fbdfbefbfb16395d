"""With ROS 2's own tools, wherever they are installed."""

import shutil

import pytest
from icu_head.msg import Focus
from support.graph import process_of

pytestmark = pytest.mark.skipif(not shutil.which("ros2"), reason="ros2 is not on the PATH")


def ros2(graph, *arguments):
    process = graph.start("ros2", *arguments)
    graph.wait_for(lambda: process.popen.poll() is not None, "ros2 to end")
    return process.output


def test_ros2_launches_tunes_and_echoes(graph):
    launch = graph.start("ros2", "launch", "icu_head", "sim.launch.xml", "view:=false")
    focus = graph.collect(Focus, "focus", 1)
    graph.wait_for(lambda: focus and focus[-1].target == "visitor", "a look at the visitor")

    def param(action, *arguments):
        discovery = "--no-daemon", "--spin-time", "3"
        command = "param", action, *discovery, "/event_evaluator", *arguments
        return graph.wait_for(lambda: ros2(graph, *command).replace("Node not found\n", ""))

    assert "successful" in param("set", "force.progress_weight", "2")
    assert "from 0 to 100" in param("set", "force.progress_weight", "200")
    assert "Double value is: 2.0" in param("get", "force.progress_weight")
    echoed = ros2(graph, "topic", "echo", "--no-daemon", "--once", "/focus", "icu_head/msg/Focus")
    assert "reason: " in echoed

    process_of(launch, "event_evaluator").kill()
    graph.wait_for(lambda: launch.output.count("process started") == 7, "a restart")
    assert "Double value is: 2.0" in param("get", "force.progress_weight")

    launch.press_ctrl_c()
    launch.wait()
    assert launch.output.count("process has finished cleanly") == 6


@pytest.mark.parametrize("name", ["sim", "camera", "robot", "puzzle"])
def test_ros2_reads_each_launch_file(graph, name):
    assert "'frame_prefix'" in ros2(
        graph, "launch", "icu_head", f"{name}.launch.xml", "--show-args"
    )
