"""`rate --alerts`"""

import signal
from datetime import date, timedelta

import orjson
import pytest
from click.testing import CliRunner

from topicstars.training.fitting import provisional_model
from topicstars_services.cli import cli


@pytest.fixture
def rate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    provisional_model({"location": ["walk"], "cleanliness": ["clean", "dirty"]}).save("m.model")

    def run(rows, options):
        (tmp_path / "in.csv").write_text("\n".join(rows))
        return CliRunner().invoke(cli, f"rate in.csv --out o.csv --model m.model {options}")

    return run


def test_a_file_in_any_order_is_replayed_in_date_order(rate, tmp_path):
    days = [date(2020, 1, 1) + timedelta(days=n // 4) for n in range(160)]
    rows = [f"calm{n},{day},The flat was very clean." for n, day in enumerate(days)]
    rows += [f"bad{n},2020-02-01,The bathroom was filthy." for n in range(9)]
    result = rate(["id,date,text", *rows[::-1]], "--alerts a.jsonl --report r.html")
    assert "Alerts that would have fired: 1." in result.output
    firing, resolved = map(orjson.loads, (tmp_path / "a.jsonl").read_bytes().splitlines())
    assert (firing["about"]["id"], firing["raised_at"]) == ("cleanliness", "2020-02-01T00:00:00Z")
    assert sorted(firing["review_ids"]) == [f"bad{n}" for n in range(9)]
    # Four reviews a day are so few that the calm must last a week.
    assert resolved["resolved_at"] == "2020-02-08T00:00:00Z"
    assert "Complaints about Cleanliness" in (tmp_path / "r.html").read_text()


def test_a_file_with_no_dates_has_no_alerts_and_says_why(rate, tmp_path):
    rows = ["id,text", "1,The bathroom was filthy."]
    assert "no review has a date" in rate(rows, "--alerts a.jsonl").output
    assert (tmp_path / "a.jsonl").read_bytes() == b""
    assert "must end in .jsonl" in rate(rows, "--alerts a.csv").output
