"""Time and score an extractor on one core, with its Transformer layers run by other runtimes and in int8.

pip install onnx onnxruntime openvino
python benchmarks/runtimes.py results/recipes/extract/model resources/scierc/dev.json

The layers are exported from torch, so the network has one definition. The export is not timed.
"""

import argparse
import tempfile
import time
import warnings
from functools import cache
from pathlib import Path
from statistics import median
from unittest import mock

import onnxruntime
import openvino
import torch
from onnxruntime.quantization import quantize_dynamic

import scirel
from scirel.evaluation.extraction import evaluate_extraction
from scirel.formats.readers import read_labeled_documents
from scirel.modeling.encoder.layers import BertStack

ROUND_COUNT = 5  # after one warm-up round, which includes the export
METRIC_NAMES = ("term_f1", "relation_f1", "strict_relation_f1")


class PaddedLayers(torch.nn.Module):
    """BERT's `layers` on a padded batch, which is the form that these runtimes recognize and fuse."""

    def __init__(self, layers):
        super().__init__()
        self.layers = torch.nn.ModuleList(layers)

    def forward(self, states, attention_mask):
        for layer in self.layers:
            attention = layer.attention.self
            query, key, value = (
                projection(states).unflatten(2, (attention.num_attention_heads, -1)).transpose(1, 2)
                for projection in (attention.query, attention.key, attention.value)
            )
            context = torch.nn.functional.scaled_dot_product_attention(query, key, value, attention_mask[:, None, None])
            states = layer.attention.output(context.transpose(1, 2).flatten(2), states)
            states = layer.output(layer.intermediate(states), states)
        return states


def export_layers(layers, output_directory):
    """Write `layers` as an ONNX file in `output_directory`, and return its path."""
    path = Path(output_directory, "layers.onnx")
    input_names = ["states", "attention_mask"]
    example_inputs = (torch.zeros(2, 3, layers[0].output.dense.out_features), torch.ones(2, 3, dtype=torch.bool))
    dynamic_axes = {name: {0: "passages", 1: "subwords"} for name in input_names}
    module = PaddedLayers(layers).float().eval()
    torch.onnx.export(module, example_inputs, path, input_names=input_names, dynamic_axes=dynamic_axes, dynamo=False)
    return path


def compile_onnx_runtime(path):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options)
    return lambda inputs: session.run(None, inputs)


def compile_int8(path):
    quantize_dynamic(path, path, per_channel=True)
    return compile_onnx_runtime(path)


def compile_openvino(path):
    return openvino.Core().compile_model(path, "CPU", {"INFERENCE_NUM_THREADS": 1})


def build_layer_runner(compile_file):
    """Return a replacement for `BertStack.run_layers`. `compile_file` turns an ONNX file into a function."""

    @cache
    def compile_layers(layers):
        with tempfile.TemporaryDirectory() as directory, torch.autocast("cpu", enabled=False):
            return compile_file(export_layers(layers, directory))

    def run_layers(_, layers, states, attention_mask):
        if not len(layers):
            return states
        inputs = {"states": states.float().numpy(), "attention_mask": attention_mask.numpy()}
        return torch.from_numpy(compile_layers(tuple(layers))(inputs)[0])

    return run_layers


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("documents", type=Path, help="a dev set")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")
    gold = list(read_labeled_documents(arguments.documents))
    runners = {
        "torch": BertStack.run_layers,
        "ONNX Runtime": build_layer_runner(compile_onnx_runtime),
        "ONNX Runtime, int8": build_layer_runner(compile_int8),
        "OpenVINO": build_layer_runner(compile_openvino),
    }
    models = {name: scirel.load(arguments.model) for name in runners}
    durations = {name: [] for name in runners}
    predicted = {}
    for _ in range(1 + ROUND_COUNT):
        for name, runner in runners.items():
            with mock.patch.object(BertStack, "run_layers", runner):
                start = time.perf_counter()
                predicted[name] = models[name].extract([document.text for document in gold])
                durations[name].append(time.perf_counter() - start)
    for name in runners:
        evaluation = evaluate_extraction(gold, predicted[name], models[name].schema)
        scores = " / ".join(f"{evaluation.compute_score(metric_name):.1f}" for metric_name in METRIC_NAMES)
        speedup = median(durations["torch"][1:]) / median(durations[name][1:])
        print(f"{name}: {speedup:.2f} times as fast, F1 {scores}")


if __name__ == "__main__":
    main()
