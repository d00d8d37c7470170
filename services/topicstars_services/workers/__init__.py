"""The services that `topicstars worker` runs, a file each."""

from typing import Final

# Each module has a function `run(environment)`, and is imported only by the process that runs it.
WORKERS: Final = {
    "cleaner": f"{__name__}.cleaner",
    "tagger": f"{__name__}.tagger",
    "scorer": f"{__name__}.scorer",
    "rater": f"{__name__}.rater",
    "archiver": f"{__name__}.archiver",
    "alerter": f"{__name__}.alerter",
    "trainer": f"{__name__}.trainer",
    "web": f"{__name__}.web",
}
