"""How wrong a verdict is, against labels or against the large network's."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from tools.reader.batches import Labels
from tools.reader.networks import Verdict

SIDES = torch.tensor([0, 1, 1, 2, 3, 3])  # no opinion, negative, middling, positive
SAME_SIDE = (SIDES[:, None] == SIDES).float()


def against_labels(verdict: Verdict, labels: Labels) -> Tensor:
    """Give the mean loss of a sentence."""
    presence = cross_entropy(verdict.presence, labels.present.float(), reduction="none")
    request = cross_entropy(verdict.request, labels.request.clamp(min=0), reduction="none")
    total = (
        (presence * labels.known).sum()
        + (_stars(verdict.stars, labels.stars) * labels.present).sum()
        + 0.5 * _stars(verdict.overall, labels.overall).sum()
        + 0.5 * (request * (labels.request >= 0)).sum()
    )
    return total / len(request)


def against_teacher(verdict: Verdict, taught: Verdict) -> Tensor:
    """Give the mean divergence of a sentence's chances from the teacher's."""
    present = taught.presence.sigmoid()
    total = (
        _divergence(_two_way(verdict.presence), _two_way(taught.presence)).sum()
        + (_divergence(verdict.stars, taught.stars) * (1.5 * present + 0.03)).sum()
        + 0.7 * _divergence(verdict.overall, taught.overall).sum()
        + 0.3 * _divergence(_two_way(verdict.request), _two_way(taught.request)).sum()
    )
    return total / len(present)


def _two_way(logit: Tensor) -> Tensor:
    return torch.stack([logit, torch.zeros_like(logit)], dim=-1)


def _divergence(logits: Tensor, taught: Tensor) -> Tensor:
    return (taught.softmax(-1) * (taught.log_softmax(-1) - logits.log_softmax(-1))).sum(-1)


def _stars(logits: Tensor, allowed: Tensor) -> Tensor:
    """Weigh the right side above the exact star."""
    values = allowed.shape[-1]
    side = allowed.float() @ SAME_SIDE[-values:, -values:] > 0
    chances = logits.log_softmax(-1)
    exact, near = (chances.masked_fill(~mask, -1e4).logsumexp(-1) for mask in (allowed, side))
    return -0.5 * exact - 0.8 * near
