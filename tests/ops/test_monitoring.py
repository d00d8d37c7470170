"""The alert rules and the dashboard's queries. test_compose.py checks that their metrics exist."""

import shutil
from pathlib import Path

import orjson
import pytest
import yaml

from tests.ops.commands import output_of

pytestmark = pytest.mark.skipif(
    not shutil.which("promtool"), reason="needs promtool, which comes with Prometheus, on PATH"
)


def test_each_alert_fires_on_its_fault_alone(root):
    output_of("promtool", "check", "rules", root / "deploy/monitoring/alerts.yml")
    output_of("promtool", "test", "rules", Path(__file__).with_name("alerts.test.yml"))


def test_the_dashboards_queries_parse(root, tmp_path):
    panels = orjson.loads((root / "deploy/monitoring/grafana-dashboard.json").read_bytes())[
        "panels"
    ]
    rules = [
        {"record": f"panel{panel['id']}", "expr": target["expr"].replace("$__rate_interval", "1m")}
        for panel in panels
        for target in panel["targets"]
    ]
    (tmp_path / "rules.yml").write_text(yaml.safe_dump({"groups": [{"name": "g", "rules": rules}]}))
    assert f"{len(panels)} rules found" in output_of(
        "promtool", "check", "rules", tmp_path / "rules.yml"
    )
