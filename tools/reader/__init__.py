"""The recipe for the reader's networks. It needs PyTorch, which the product does not.

DATA is the data folder of docs/evaluation.md. A step that is cut short resumes.

    python3.11 -m venv build/torch
    build/torch/bin/pip install . torch huggingface-hub tokenizers onnx protobuf scikit-learn
    step() { s=$1; shift; build/torch/bin/python -m tools.reader.$s --work build/reader "$@"; }

    step vocabulary --data DATA/data
    step train_large --data DATA/data --minutes 12 --until 0.17 --mix 0.5 0.15 0.35
    step train_large --data DATA/data --minutes 65
    step export large
    step teach --data DATA/data --minutes 16
    step train_small --data DATA/data --minutes 15
    step export small
    step teach_gist --data DATA/data
    step train_gist
    cp build/reader/{*.onnx,pieces.model,{words,gist}.safetensors} shared/topicstars/reading/weights

The minutes are for two cores. Schedules follow the clock and processes share weights without locks,
so no two runs give the same file.

Then train the classifiers with `subjects`, `titles`, `belonging` and `sameness`, in that order.
Choose the values in reading/recipe.py with `validate` and `fit_rating`, and the readable languages
with `languages`. Last, set READER there and record the new version with `tools.golden`.
"""
