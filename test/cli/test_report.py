import re
from html.parser import HTMLParser
from itertools import groupby

import pytest
import yaml
from support import browser as web
from support.bags import KEPT, rows

from icu_gaze.cli.main import main

NAMES = ["<script>alert(1)</script>", "=1+1", r"$\frac$ 人"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.links = [], [], []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for name, value in attrs if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.texts.append(data.strip())

    def after(self, label):
        return self.texts[self.texts.index(label) + 1]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    people = [
        {
            "id": name,
            "position": [2, y - 1, 1.4],
            "looking": [[0, 30]],
            "speaking": [[5 * y, 5 * y + 4]],
        }
        for y, name in enumerate(NAMES)
    ]
    (folder / "scene.yaml").write_text(
        yaml.dump({"duration": 30, "camera": {"latency": 0.12}, "people": people})
    )
    assert main(["simulate", str(folder / "scene.yaml"), "--out", str(folder)]) == 0
    assert main(["report", str(folder), "--out", str(folder / "page.html")]) == 0
    return folder


def test_the_page_stands_alone_and_shows_names_as_plain_text(run):
    page = Page(run / "page.html")
    assert set(NAMES) <= set(page.texts)
    assert "script" not in page.tags
    assert all(link.startswith("#") for link in page.links)
    assert page.tags.count("svg") == 3


def test_its_figures_are_those_of_the_run(run):
    page = Page(run / "page.html")
    assert page.after("From seeing to deciding: typical, slowest 5%") == "120 ms, 120 ms"
    assert 14 <= float(page.after("Blinks a minute")) <= 30
    assert "began to speak" in page.texts


@pytest.mark.slow
def test_the_sentences_the_table_and_the_timeline_count_the_same_looks_in_a_browser(run):
    web.require_chromium()
    focus = rows(run / "focus.csv")
    with web.chromium() as browser:
        page = browser.new_page(viewport={"width": 390, "height": 844})
        page.goto((run / "page.html").as_uri())
        lead, table = page.locator(".lead").inner_text(), page.locator("table").first
        assert "the robot saw 3 people" in lead
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        for name in NAMES:
            is_on = [r["target"].lstrip("'") == name and r["averted"] == "0" for r in focus]
            row = table.locator("tr", has=page.get_by_text(name, exact=True))
            _, share, looks, mean, _ = row.locator("td").all_inner_texts()
            assert f"{name} ({share})" in lead
            assert float(share[:-1]) == pytest.approx(100 * sum(is_on) / len(focus), abs=1)
            assert int(looks) == sum(on for on, _ in groupby(is_on))
            assert int(looks) * float(mean[:-2]) == pytest.approx(0.3 * float(share[:-1]), abs=0.7)
            colour = row.locator(".who").get_attribute("style").split()[-1]
            bars = page.locator("svg").first.locator(f"[style*='fill: {colour}']")
            assert bars.count() == int(looks)
    assert any(row["averted"] == "1" for row in focus)


def test_each_person_is_exported_and_no_name_can_become_a_formula(run):
    people = rows(run / "page.people.csv")
    ahead = [row for row in people if row["id"] == "'=1+1"]
    assert float(ahead[-1]["distance"]) == pytest.approx(1.92, abs=0.1)
    assert abs(float(ahead[-1]["head_yaw"])) == pytest.approx(3.14, abs=0.05)
    assert 40 <= sum(row["speaking"] == "1" for row in ahead) <= 50
    for path in run.glob("*.csv"):
        assert not re.search(r'(^|,)"?=', path.read_text(), re.MULTILINE)


def test_a_run_and_a_bag_are_shown_side_by_side(run, tmp_path):
    assert (
        main(["report", str(run), str(KEPT / "lobby_v1"), "--out", str(tmp_path / "two.html")]) == 0
    )
    page = Page(tmp_path / "two.html")
    assert (page.tags.count("h1"), page.tags.count("svg")) == (2, 6)
    assert "visitor" in {row["id"] for row in rows(tmp_path / "two.people2.csv")}


def test_a_file_that_is_not_a_run_gets_one_line(tmp_path, capsys):
    (tmp_path / "focus.csv").write_text("t,who\n1,a\n")
    assert main(["report", str(tmp_path), "--out", str(tmp_path / "page.html")]) == 1
    assert "is not a run that icu wrote" in capsys.readouterr().err
