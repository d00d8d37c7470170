"""The floor under the figures in docs/evaluation.md. Raise it when they rise."""

import pytest

from tools.measure.suites import Suite, failed_cases, read_cases

# Processors round the encoder's eight-bit arithmetic differently.
NOISE = 0.01
DISCOVERY_NOISE = 0.04

REACHED = {
    "restaurants": {"topic_f1": 0.815, "opinion_f1": 0.703, "complaint_f1": 0.656},
    "hotels": {"topic_f1": 0.875, "opinion_f1": 0.771, "complaint_f1": 0.583},
    "laptops": {"topic_f1": 0.812, "opinion_f1": 0.645, "complaint_f1": 0.592},
    "tripadvisor": {"coverage": 0.617, "star_mae": 0.727, "contrast": 0.789},
    "airbnb": {"item_rho": 0.473, "item_contrast": 0.258},
}
DISCOVERED = {"restaurants": 0.799, "hotels": 0.845, "laptops": 0.691}


@pytest.mark.parametrize("name", REACHED)
def test_given_topics(shared_data, name):
    suite = Suite(shared_data, name)
    model = suite.train()
    figures = suite.measure(model)
    for figure, reached in REACHED[name].items():
        lost = figures[figure] - reached if figure == "star_mae" else reached - figures[figure]
        assert lost <= NOISE, figures
    if name == "hotels":
        assert failed_cases(read_cases(shared_data), model) == []


@pytest.mark.parametrize("name", DISCOVERED)
def test_discovered_topics(shared_data, name):
    suite = Suite(shared_data, name)
    [figure] = suite.measure(suite.train(discovered=True)).values()
    assert figure >= DISCOVERED[name] - DISCOVERY_NOISE
