import pytest

from tests.subtopics.reviews import KNOWN, REVIEWS, TOPICS, commonest
from topicstars import train


@pytest.fixture(scope="session")
def model():
    return train(REVIEWS, TOPICS)


@pytest.fixture(scope="session")
def ids(model):
    """The id of the subtopic for each thing that the reviews say."""
    return {thing: commonest(thing, model)["id"] for thing in KNOWN}
