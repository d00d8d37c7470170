"""Scores the exported networks on the domains that training leaves out."""

from collections import Counter

import numpy as np

from tools.reader.labelled import Domain
from topicstars.reading.networks import Networks
from topicstars.reading.reader import Reader

SEEDS = 4


def reader_of(networks: Networks, domain: Domain) -> Reader:
    """Hand the networks a domain's topics as a user might: a name and a few English seeds."""
    return Reader(
        networks,
        [[name.replace("_", " "), *seeds[:SEEDS]] for name, seeds in domain.topics.items()],
    )


def tally(domain: Domain, judged: np.ndarray, stars: np.ndarray) -> Counter[str]:
    """Count the opinions that were found, wanted, and both."""
    wanted = np.array(
        [[line.stars.get(topic, (0,))[0] for topic in domain.topics] for line in domain.lines]
    )
    right = judged & (wanted > 0) & (np.sign(stars - 3) == np.sign(wanted - 3))
    complaint = (wanted > 0) & (wanted < 3)
    counts = {
        "topic": (judged & (wanted > 0), judged, wanted > 0),
        "opinion": (right, judged, wanted > 0),
        "complaint": (right & complaint, judged & (stars < 3), complaint),
    }
    return Counter(
        {f"{name} both": both.sum() for name, (both, _, _) in counts.items()}
        | {f"{name} all": found.sum() + gold.sum() for name, (_, found, gold) in counts.items()}
    )


def f1_scores(counts: Counter[str]) -> str:
    """Put tallies in words."""
    return "  ".join(
        f"{n} {2 * counts[f'{n} both'] / counts[f'{n} all']:.3f}"
        for n in ("topic", "opinion", "complaint")
    )
