"""A judge that runs on this machine: an entailment model that reads one sentence at a time.

It suits criteria that one sentence can show or refute, and it never sees the context. Reading sentences
apart means that padding can't dilute a rude one.
"""

import threading
from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from typing import Any

from deskgym.spec.rubric import Criterion
from graders.judging.judges import JudgeFailed, Opinion, UnknownJudge
from graders.judging.material import Material

METHOD = 1
# Merit must be plain, and a fault only likely. Both were set on the development labels.
SHOWN, REFUTED = 0.9, 0.5
BATCH = 32
SENTENCE_WORDS = 60


class Classifier:
    def __init__(self, model: str) -> None:
        if not (find_spec("transformers") and find_spec("torch")):
            raise UnknownJudge("The local judge is an extra: pip install 'deskgym[judge]'")
        self.model, self.identity = model, f"local:{model}@{METHOD}"
        self._lock = threading.Lock()

    def opinions(self, material: Material, criteria: Sequence[Criterion]) -> list[Opinion]:
        pieces = list(dict.fromkeys(piece for sentence in material.sentences for piece in _pieces(sentence)))
        claims = list(
            dict.fromkeys(claim for each in criteria for claim in [*_shown_by(each), *each.refuted_by])
        )
        pairs = [(piece, claim) for piece in pieces for claim in claims]
        with self._lock:
            chances = dict(zip(pairs, self.entailments(pairs), strict=True))

        def witness(among: Sequence[str], enough: float) -> str | None:
            best = max((pair for pair in pairs if pair[1] in among), key=chances.__getitem__, default=None)
            return best[0] if best and chances[best] >= enough else None

        return [
            _opinion(each, witness(_shown_by(each), SHOWN), witness(each.refuted_by, REFUTED))
            for each in criteria
        ]

    def entailments(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        import torch

        tokenizer, network = self._loaded
        column = next(n for n, label in network.config.id2label.items() if label.lower().startswith("entail"))
        chances: list[float] = []
        for start in range(0, len(pairs), BATCH):
            texts, claims = zip(*pairs[start : start + BATCH], strict=True)
            tokens = tokenizer(list(texts), list(claims), padding=True, truncation=True, return_tensors="pt")
            with torch.inference_mode():
                chances += network(**tokens).logits.softmax(-1)[:, column].tolist()
        return chances

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        try:
            network = AutoModelForSequenceClassification.from_pretrained(self.model)
            return AutoTokenizer.from_pretrained(self.model), network.float().eval()
        except (OSError, ValueError) as error:
            raise JudgeFailed(
                f"The model {self.model} can't be loaded: {str(error).splitlines()[0]}"
            ) from None


def _shown_by(criterion: Criterion) -> list[str]:
    return criterion.shown_by or ([] if criterion.refuted_by else [criterion.text])


def _pieces(sentence: str) -> list[str]:
    words = sentence.split()
    return [" ".join(words[start : start + SENTENCE_WORDS]) for start in range(0, len(words), SENTENCE_WORDS)]


def _opinion(criterion: Criterion, shown: str | None, refuted: str | None) -> Opinion:
    if refuted:
        return Opinion(False, f"“{refuted[:200]}” goes against it.")
    if not _shown_by(criterion):
        return Opinion(True, "No sentence goes against it.")
    return Opinion(True, f"“{shown[:200]}” shows it.") if shown else Opinion(False, "No sentence shows it.")
