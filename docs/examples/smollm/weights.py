"""Reads a Llama model as its hub stores it, and writes the file that model.c reads."""

import json
import struct
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors

HEAD = 64
TILE_ROWS, TILE_COLUMNS = 16, 32


@dataclass
class Model:
    config: dict[str, Any]
    tensors: dict[str, dict[str, Any]]

    def floats(self, name: str) -> np.ndarray:
        tensor = self.tensors[f"model.{name}.weight"]
        if tensor["dtype"] == "BF16":  # the upper half of a float32, which NumPy has no type for
            values = (np.frombuffer(tensor["data"], "<u2").astype("<u4") << 16).view("<f4")
        else:
            values = np.frombuffer(tensor["data"], {"F16": "<f2", "F32": "<f4"}[tensor["dtype"]]).astype("<f4")
        return values.reshape(tensor["shape"])


def read_model(folder: Path) -> Model:
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    if config.get("model_type") != "llama":
        sys.exit(f"{folder}: this is no Llama model")
    widths = [config[key] for key in ("hidden_size", "intermediate_size", "vocab_size")]
    needs = {
        f"heads of {HEAD} values": config["hidden_size"] == HEAD * config["num_attention_heads"]
        and config.get("head_dim", HEAD) == HEAD,
        f"sizes that are multiples of {TILE_COLUMNS}": all(width % TILE_COLUMNS == 0 for width in widths),
        "tied embeddings": config.get("tie_word_embeddings"),
        "a plain rope_theta": "rope_theta" in config and not config.get("rope_scaling"),
        "no biases": not config.get("attention_bias") and not config.get("mlp_bias"),
        "SiLU": config.get("hidden_act", "silu") == "silu",
    }
    if lacking := [need for need, is_met in needs.items() if not is_met]:
        sys.exit(f"{folder}: the example needs a model with {', '.join(lacking)}")
    return Model(config, dict(safetensors.deserialize((folder / "model.safetensors").read_bytes())))


def tiles(matrix: np.ndarray) -> bytes:
    """Each 32 weights of a row become bytes and a scale, laid out as kernels.mlir says."""
    panels, across = matrix.shape[0] // TILE_ROWS, matrix.shape[1] // TILE_COLUMNS
    blocks = matrix.reshape(panels, TILE_ROWS, across, TILE_COLUMNS).transpose(0, 2, 1, 3)
    scales = np.maximum(np.abs(blocks).max(axis=3, keepdims=True) / 127, 2**-24).astype("<f2")
    codes = np.rint(blocks / scales.astype("<f4")).clip(-127, 127).astype(np.int8)
    runs = codes.reshape(panels, across, TILE_ROWS, TILE_COLUMNS // 4, 4).transpose(0, 1, 3, 2, 4)
    scale_bytes = np.ascontiguousarray(scales.reshape(panels, across, TILE_ROWS)).view(np.int8)
    return np.concatenate([runs.reshape(panels, across, -1), scale_bytes], axis=2).tobytes()


def write_weights(model: Model, context: int, path: Path, show: Callable[[str], None]) -> None:
    config = model.config
    layers = config["num_hidden_layers"]
    keys = "hidden_size", "intermediate_size", "num_attention_heads", "num_key_value_heads", "vocab_size"
    sizes = layers, *(config[key] for key in keys), context

    def stacked(prefix: str, *names: str) -> bytes:
        return tiles(np.concatenate([model.floats(f"{prefix}.{name}_proj") for name in names]))

    with path.open("wb") as file:
        file.write(struct.pack("<7i2f", *sizes, config["rms_norm_eps"], config["rope_theta"]))
        file.write(tiles(model.floats("embed_tokens")))
        for i in range(layers):
            show(f"Rounding the weights to 8 bits: layer {i + 1} of {layers}")
            file.write(model.floats(f"layers.{i}.input_layernorm").tobytes())
            file.write(stacked(f"layers.{i}.self_attn", "q", "k", "v"))
            file.write(stacked(f"layers.{i}.self_attn", "o"))
            file.write(model.floats(f"layers.{i}.post_attention_layernorm").tobytes())
            file.write(stacked(f"layers.{i}.mlp", "gate", "up"))
            file.write(stacked(f"layers.{i}.mlp", "down"))
        file.write(model.floats("norm").tobytes())
