"""The same model in NumPy's float32, with its weights as they were, and on all the tokens at once."""

import numpy as np
from weights import HEAD, Model


def normalized(model: Model, x: np.ndarray, gain: str) -> np.ndarray:
    return x / np.sqrt((x * x).mean(axis=1, keepdims=True) + model.config["rms_norm_eps"]) * model.floats(gain)


def rotated(model: Model, heads: np.ndarray) -> np.ndarray:
    speeds = float(model.config["rope_theta"]) ** (-np.arange(0, HEAD, 2) / HEAD)
    angles = np.outer(np.arange(heads.shape[1]), speeds)
    cos, sin = np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)
    a, b = np.split(heads, 2, axis=2)
    return np.concatenate([a * cos - b * sin, b * cos + a * sin], axis=2)


def attention(model: Model, x: np.ndarray, layer: str) -> np.ndarray:
    def heads(name: str) -> np.ndarray:
        own = (x @ model.floats(f"{layer}.self_attn.{name}_proj").T).reshape(len(x), -1, HEAD).transpose(1, 0, 2)
        return own.repeat(model.config["num_attention_heads"] // len(own), axis=0)

    scores = rotated(model, heads("q")) @ rotated(model, heads("k")).transpose(0, 2, 1) / HEAD**0.5
    scores = np.where(np.tri(len(x), dtype=bool), scores, -np.inf)
    powers = np.exp(scores - scores.max(axis=2, keepdims=True))
    mixed = powers / powers.sum(axis=2, keepdims=True) @ heads("v")
    return mixed.transpose(1, 0, 2).reshape(x.shape) @ model.floats(f"{layer}.self_attn.o_proj").T


def feed_forward(model: Model, x: np.ndarray, layer: str) -> np.ndarray:
    gates, values = (x @ model.floats(f"{layer}.mlp.{name}_proj").T for name in ("gate", "up"))
    sigmoid = (1 + np.tanh(gates / 2)) / 2
    return (gates * sigmoid * values) @ model.floats(f"{layer}.mlp.down_proj").T


def scores_after(model: Model, tokens: list[int]) -> np.ndarray:
    """Row i has the score of each token that might follow tokens[i]."""
    table = model.floats("embed_tokens")
    x = table[tokens]
    for i in range(model.config["num_hidden_layers"]):
        layer = f"layers.{i}"
        x = x + attention(model, normalized(model, x, f"{layer}.input_layernorm"), layer)
        x = x + feed_forward(model, normalized(model, x, f"{layer}.post_attention_layernorm"), layer)
    return normalized(model, x, "norm") @ table.T
