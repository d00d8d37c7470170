import nltk
import pytest

from topicstars.options import TrainingOptions
from topicstars.training.fitting import train


@pytest.fixture(scope="session")
def nltk_files(shared_data):
    folder = str(shared_data / "data" / "nltk_data")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nltk.data, "path", [folder])
        patch.setenv("NLTK_DATA", folder)
        yield


@pytest.fixture(scope="session")
def paper_options(shared_data, nltk_files):
    vectors = shared_data / "data" / "google-news-subset.bin.gz"
    return TrainingOptions(method="paper", vectors=vectors)


@pytest.fixture(scope="session")
def paper_model(sample_reviews, paper_options):
    return train(sample_reviews, options=paper_options)
