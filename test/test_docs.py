"""The examples in the docs are real."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.scenes import watch

from icu_gaze.config.catalog import NODES, default_params
from icu_gaze.config.object_files import load_objects
from icu_gaze.config.params import declarations
from icu_gaze.config.yaml_text import parse_yaml

ROOT = Path(__file__).parents[1]


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)[1]


def test_the_scenario_example_runs_and_each_part_of_it_has_an_effect():
    scenario = parse_yaml(example("scenarios.md", "yaml"))
    decisions = watch(scenario.pop("duration"), *scenario.pop("people"), **scenario)
    parts = {"conversation", "greeting", "pointing", "grab", "self_initiative", "look_at", "sound"}
    assert parts <= {d.focus.cause for d in decisions}


def test_the_objects_example_loads(tmp_path):
    (tmp_path / "objects.yaml").write_text(example("tuning.md", "yaml"))
    assert load_objects(tmp_path / "objects.yaml").objects[0].weight == 2


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")], ids=lambda p: p.name
)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


@pytest.mark.slow
def test_the_reference_is_what_the_nodes_declare(tmp_path):
    subprocess.run([sys.executable, ROOT / "docs/reference.py", tmp_path / "page.md"], check=True)
    current = (tmp_path / "page.md").read_text() == (ROOT / "docs/reference.md").read_text()
    assert current, "run: python docs/reference.py"


def test_the_tuning_advice_names_each_parameter_with_its_node():
    rows = re.findall(r"\| `(\w+)` \| (.*) \|", (ROOT / "docs/tuning.md").read_text())
    assert len(rows) > 10
    for node, advice in rows:
        assert node in NODES
        assert (
            set(re.findall(r"`([\w.]+)[`:]", advice)) <= declarations(default_params(node)).keys()
        )


def test_the_example_task_is_the_bundled_one():
    code, bundled = example("tasks.md", "python"), ROOT / "src/icu_gaze/evaluation/tasks/bins.py"
    exec(code, {})
    assert code[code.index("class ") :] in bundled.read_text().replace(": Verdict", "")


def test_the_python_page_quotes_the_examples_as_they_are():
    files = [file.read_text() for file in ROOT.glob("examples/*.*")]
    blocks = re.findall("```(?:python|yaml)\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    assert len(blocks) == 6
    assert all(any(file.endswith(block) for file in files) for block in blocks)
