import pytest

from topicstars.files.read.reader import open_reviews
from topicstars.files.read.source import Source


@pytest.fixture
def opened(tmp_path):
    """Saves the content under a name, and opens it with the given options."""

    def open_content(content, name="reviews.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with open_reviews(Source(path, **options)) as file:
            return file

    return open_content


@pytest.fixture
def read(opened):
    return lambda *content, **options: list(opened(*content, **options).records())
