"""Writes reference.md from the nodes themselves: `python docs/reference.py`."""

import json
import os
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"

import rclpy

from icu_gaze.config.catalog import NODES, default_params
from icu_gaze.config.params import declarations
from icu_gaze.ros.runtime.starting import node_class

DOCS = Path(__file__).parent
DOMAIN = 39  # apart from any running head
FIRST = "perception", "event_evaluator", "selective_attention", "expression"
ORDER = (*FIRST, *sorted(set(NODES) - set(FIRST)))
COMMON = {"/diagnostics", "/parameter_events", "saved_state"}
ELSEWHERE = {"hri_bridge": "ros4hri", "recorder": "bags", "servo_driver": "servos", "view": "view"}
"""These choose their topics as they run."""
INTRODUCTION = """# Reference

`python docs/reference.py` writes this page from the launch files and the nodes' own declarations.
Topic names are relative unless they begin with `/`. The files in `msg/` describe each field, and
[the nodes' page](ros.md) the actions. Every node also writes `/diagnostics` and `saved_state`.
"""


def table(header, rows):
    lines = (header, ["---"] * len(header), *rows)
    cells = ([str(cell).replace("|", "\\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def launch_arguments():
    rows = []
    for file in sorted(DOCS.parent.glob("launch/*.xml")):
        for arg in ElementTree.parse(file).getroot().findall("arg"):
            default = arg.get("default", "").replace("$(find-pkg-share icu_head)/", "")
            choices = " or ".join(f"`{choice.get('value')}`" for choice in arg)
            meaning = f"{arg.get('description')} {choices}".strip()
            name = f"`{arg.get('name')}`"
            rows.append((file.name.split(".")[0], name, default and f"`{default}`", meaning))
    note = "A launch file also takes the arguments of those that it includes."
    return (
        f"## Launch arguments\n\n{note}\n\n{table(('File', 'Argument', 'Default', 'Means'), rows)}"
    )


def topics(name, scratch):
    """Of a real node, started and ended for the purpose."""
    needs = {"source": DOCS / "images", "scenario": "lobby", "log_folder": scratch}
    if name == "voice":
        del needs["source"]
    flags = [word for key, value in needs.items() for word in ("-p", f"{key}:={value}")]
    rclpy.init(args=["--ros-args", "--log-level", "error", *flags], domain_id=DOMAIN)
    node = node_class(name)()
    ends = {"reads": node.subscriptions, "writes": node.publishers}
    rows = [
        (
            f"`{each.topic}`",
            way,
            f"`{each.msg_type.__module__.split('.')[0]}/{each.msg_type.__name__}`",
        )
        for way, endpoints in ends.items()
        for each in endpoints
        if each.topic not in COMMON
    ]
    node.close()
    node.destroy_node()
    rclpy.shutdown()
    return table(("Topic", "It", "Type"), rows)


def parameters(params):
    tiers = {"Commonly tuned:": {}, "The rest:": {}}
    for name, rule in declarations(params).items():
        tiers["Commonly tuned:" if rule.common else "The rest:"][name] = rule
    if not tiers["Commonly tuned:"]:
        return described(tiers["The rest:"])
    return "\n".join(f"{title}\n\n{described(rules)}" for title, rules in tiers.items())


def described(rules):
    rows = [
        (
            f"`{name}`",
            f"`{json.dumps(rule.default)}`",
            rule.accepts().removeprefix("a number from ").removeprefix("a whole number from "),
            rule.help + " Set at start only." * rule.read_only,
        )
        for name, rule in rules.items()
    ]
    return table(("Parameter", "Default", "Takes", "Means"), rows)


def page(scratch):
    yield INTRODUCTION
    yield " · ".join(f"[{name}](#{name})" for name in ORDER) + "\n"
    yield launch_arguments()
    for name in ORDER:
        module = import_module(f"icu_gaze.ros.nodes.{name}")
        yield f"## {name}\n\n{module.__doc__.splitlines()[0]}\n"
        if name in ELSEWHERE:
            yield f"Its topics depend on what it finds: see [its page]({ELSEWHERE[name]}.md).\n"
        else:
            yield topics(name, scratch)
        yield parameters(default_params(name))


with TemporaryDirectory() as folder:
    out = Path(sys.argv[1]) if sys.argv[1:] else DOCS / "reference.md"
    out.write_text("\n".join(page(folder)), encoding="utf-8")
