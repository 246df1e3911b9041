"""tiny_llama.py FOLDER: writes a Llama model of two layers with seeded weights, in the files that a hub has."""

import json
import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

WIDTH, INNER_WIDTH, KEY_WIDTH, VOCABULARY = 256, 96, 128, 160
CONFIG = {
    "model_type": "llama",
    "num_hidden_layers": 2,
    "hidden_size": WIDTH,
    "intermediate_size": INNER_WIDTH,
    "num_attention_heads": WIDTH // 64,
    "num_key_value_heads": KEY_WIDTH // 64,
    "vocab_size": VOCABULARY,
    "max_position_embeddings": 256,
    "rms_norm_eps": 1e-5,
    "rope_theta": 10000,
    "tie_word_embeddings": True,
    "eos_token_id": VOCABULARY,  # never chosen, so that the answer has its full length
}
SHAPES = {
    "self_attn.q": (WIDTH, WIDTH),
    "self_attn.k": (KEY_WIDTH, WIDTH),
    "self_attn.v": (KEY_WIDTH, WIDTH),
    "self_attn.o": (WIDTH, WIDTH),
    "mlp.gate": (INNER_WIDTH, WIDTH),
    "mlp.up": (INNER_WIDTH, WIDTH),
    "mlp.down": (WIDTH, INNER_WIDTH),
}


def main(folder: Path) -> None:
    random = np.random.default_rng(1)

    def matrix(rows: int, columns: int) -> np.ndarray:
        return (random.normal(size=(rows, columns)) / columns**0.5).astype(np.float32)

    def gain() -> np.ndarray:
        return random.uniform(0.5, 2, WIDTH).astype(np.float16)

    tensors = {"embed_tokens": matrix(VOCABULARY, WIDTH), "norm": gain()}
    for layer in range(2):
        tensors |= {f"layers.{layer}.{name}_proj": matrix(*shape) for name, shape in SHAPES.items()}
        tensors |= {f"layers.{layer}.{name}_layernorm": gain() for name in ("input", "post_attention")}

    # A token is a character.
    characters = {chr(code): code for code in range(VOCABULARY)}
    tokenizer = {"model": {"type": "BPE", "vocab": characters, "merges": []}, "decoder": {"type": "Fuse"}}

    folder.mkdir(exist_ok=True)
    save_file({f"model.{name}.weight": tensor for name, tensor in tensors.items()}, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(CONFIG))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
