"""Prints the seconds that DistilBERT SST-2 takes, on one core, for a JSON list of sentences.

It runs in an environment of its own, with torch and transformers, and reads standard input.
"""

import json
import sys
import time

import torch
from transformers import pipeline

if __name__ == "__main__":
    torch.set_num_threads(1)
    # In order of length, a batch needs the least padding.
    sentences = sorted(json.load(sys.stdin), key=len)
    model = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    classify = pipeline("text-classification", model, batch_size=32, truncation=True, device="cpu")
    classify(sentences[:32])
    started = time.perf_counter()
    classify(sentences)
    print(time.perf_counter() - started)
