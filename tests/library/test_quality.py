"""A floor under some of the figures in docs/evaluation.md. Raise it when they rise."""

import pytest

from tools.measure.suites import Suite, failed_cases, read_cases
from topicstars import TrainingOptions

# Processors round the large network's eight-bit arithmetic differently.
NOISE = 0.01
DISCOVERY_NOISE = 0.04

REACHED = {
    ("hotels", "balanced"): {"topic_f1": 0.888, "opinion_f1": 0.802, "complaint_f1": 0.648},
    ("laptops", "balanced"): {"topic_f1": 0.836, "opinion_f1": 0.689, "complaint_f1": 0.649},
    ("restaurants", "fast"): {"opinion_f1": 0.779},
    ("restaurants-es", "fast"): {"opinion_f1": 0.64},
}
DISCOVERED = {"restaurants": 0.88}
FAILED_CASES = 3


@pytest.mark.parametrize(("name", "effort"), REACHED)
def test_given_topics(shared_data, name, effort):
    suite = Suite(shared_data, name)
    model = suite.train(options=TrainingOptions(effort=effort))
    figures = suite.measure(model)
    assert all(figures[key] >= value - NOISE for key, value in REACHED[name, effort].items()), (
        figures
    )
    if name == "hotels":
        assert len(failed_cases(read_cases(shared_data), model)) <= FAILED_CASES + 1


@pytest.mark.parametrize("name", DISCOVERED)
def test_discovered_topics(shared_data, name):
    suite = Suite(shared_data, name)
    model = suite.train(discovered=True, options=TrainingOptions(effort="fast"))
    [figure] = suite.measure(model).values()
    assert figure >= DISCOVERED[name] - DISCOVERY_NOISE
