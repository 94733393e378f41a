"""Tries a local entailment model as the judge: python -m benchmarks.entailment FOLDER MODEL_FOLDER

MODEL_FOLDER holds the model.onnx, tokenizer.json and config.json of an NLI cross-encoder. The script needs
onnxruntime and tokenizers 0.22, which Deertrail itself does not.
"""

import argparse
import json
import time
from pathlib import Path

import numpy
import onnxruntime
from tokenizers import Tokenizer

from benchmarks.claims import by_rules, load
from research.checks.statement import Statement

PREMISE_SENTENCES = 5


class Judge:
    def __init__(self, folder):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(folder / "model.onnx", options)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(384)
        self.entailment = json.loads((folder / "config.json").read_text())["label2id"]["entailment"]

    def score(self, premise, claim):
        """The log of the probability that the premise entails the claim."""
        pair = self.tokenizer.encode(premise, claim)
        inputs = {"input_ids": pair.ids, "attention_mask": pair.attention_mask, "token_type_ids": pair.type_ids}
        feed = {entry.name: numpy.array([inputs[entry.name]]) for entry in self.session.get_inputs()}
        logits = self.session.run(None, feed)[0][0]
        return float(logits[self.entailment] - numpy.logaddexp.reduce(logits))


def premise(row):
    """A page is longer than the model reads, so it gets the sentences that cover most of the claim."""
    evidence, claim = Statement(row["evidence"], "en"), Statement(row["claim"], "en").terms
    left, rest, chosen = set(claim), dict(enumerate(evidence.sentence_terms)), []
    while rest and len(chosen) < PREMISE_SENTENCES:
        best = max(rest, key=lambda index: (len(rest[index] & left), len(rest[index] & claim)))
        left -= rest.pop(best)
        chosen.append(best)
    return " ".join(evidence.sentence(index) for index in sorted(chosen))


def rate(rows, test):
    return sum(map(test, rows)) / len(rows)


def threshold(supported, score, false_alarms):
    return sorted(map(score, supported))[round(len(supported) * false_alarms)]


def after_final_rules(row):
    if not row["final"]:
        return row["score"]
    return 0.0 if row["verdict"] == "supported" else -numpy.inf


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("model", type=Path)
    options = parser.parse_args()
    rows, judge = load(options.folder), Judge(options.model)
    for row, (verdict, final) in zip(rows, by_rules(rows), strict=True):
        row.update(verdict=verdict, final=final, premise=premise(row))
    began = time.process_time()
    for row in rows:
        row["score"] = judge.score(row["premise"], row["claim"])
    print(f"{(time.process_time() - began) / len(rows):.2f} s of CPU a sentence\n")

    # Each threshold is set to the rules' false alarms on these very rows, which can only favour the model.
    good, bad = [row for row in rows if row["supported"]], [row for row in rows if not row["supported"]]
    false_alarms = rate(good, lambda row: row["verdict"] == "unsupported")
    alone, combined = (threshold(good, score, false_alarms) for score in (lambda row: row["score"], after_final_rules))
    methods = {
        "Rules": lambda row: row["verdict"] == "unsupported",
        "Model": lambda row: row["score"] < alone,
        "Final rules, then model": lambda row: after_final_rules(row) < combined,
        "Final rules, then the model's own verdict": lambda row: after_final_rules(row) < numpy.log(0.5),
    }
    print("| Method | Caught | False alarms |\n|---|---|---|")
    for name, flags in methods.items():
        print(f"| {name} | {rate(bad, flags):.2f} | {rate(good, flags):.2f} |")


if __name__ == "__main__":
    main()
