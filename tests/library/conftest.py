import pytest

from topicstars import rate, train


@pytest.fixture(scope="session")
def found_model(sample_reviews):
    return train({"text": review["text"]} for review in sample_reviews)


@pytest.fixture(scope="session")
def rated(sample_model):
    return lambda text, model=sample_model: next(rate([text], model))


@pytest.fixture(scope="session")
def stars(rated):
    return lambda *arguments: {r["topic"]: r["stars"] for r in rated(*arguments)["ratings"]}
