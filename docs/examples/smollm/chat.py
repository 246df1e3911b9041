"""Answers a prompt with SmolLM2, on kernels that vrw compiles: natively on Arm, and elsewhere under QEMU."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import huggingface_hub
import numpy as np
from reference import scores_after
from tokenizers import DecodeStream, Tokenizer
from weights import Model, read_model, write_weights

HERE = Path(__file__).resolve().parent
IS_ARM = platform.machine().lower() in ("aarch64", "arm64")
FILES = ["config.json", "tokenizer.json", "model.safetensors"]
CHAT = (
    "<|im_start|>system\nYou are a helpful AI assistant named SmolLM, trained by Hugging Face<|im_end|>\n"
    "<|im_start|>user\n{}<|im_end|>\n<|im_start|>assistant\n"
)
PROMPT_STEP = 8  # tokens between two reports of progress


def show(progress: str) -> None:
    """On a terminal each line replaces the one before. An empty one clears it."""
    if sys.stderr.isatty():
        print(f"\r\033[K{progress}", end="", file=sys.stderr, flush=True)
    elif progress:
        print(progress, file=sys.stderr)


def find_program(name: str, cure: str) -> str:
    path = os.pathsep.join([os.environ["PATH"], str(HERE.parent.parent.parent / "build" / "bin")])
    return shutil.which(name, path=path) or sys.exit(f"{name} is missing: {cure}")


def build(folder: Path) -> list[str | Path]:
    """Gives the command that runs the program."""
    vrw_opt = find_program("vrw-opt", "build it with tools/quickstart")
    if IS_ARM:
        compiler, emulator = [find_program("cc", "install a C compiler")], []
    else:
        cure = "on Debian, install gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user"
        compiler = [find_program("aarch64-linux-gnu-gcc", cure), "-static"]
        emulator = [find_program("qemu-aarch64", cure), "-cpu", os.environ.get("QEMU_CPU", "neoverse-n1")]
    target = "arm64-apple-macos" if IS_ARM and sys.platform == "darwin" else "aarch64-linux-gnu"
    flags = ["--emit=aarch64", f"--target={target}", "--dispatch=generic,neoverse-n1", "--header=kernels.h"]
    subprocess.run([vrw_opt, HERE / "kernels.mlir", *flags, "-o", "kernels.s"], cwd=folder, check=True)
    subprocess.run([*compiler, "-O2", "-I.", HERE / "model.c", "kernels.s", "-o", "model"], cwd=folder, check=True)
    return [*emulator, folder / "model"]


def find_model(name: str) -> Path:
    if Path(name).is_dir():
        folder = Path(name)
    else:
        try:
            folder = Path(huggingface_hub.snapshot_download(name, allow_patterns=FILES))
        except (OSError, ValueError) as error:
            sys.exit(f"{name} is no folder, and could not be fetched: {error}")
    if missing := [file for file in FILES if not (folder / file).is_file()]:
        sys.exit(f"{folder} has no {' and no '.join(missing)}")
    return folder


def predict(program: subprocess.Popen[str], tokens: list[int]) -> tuple[int, float]:
    """Gives the program more tokens, and gets the likeliest next one with its score."""
    assert program.stdin and program.stdout
    print(*tokens, file=program.stdin, flush=True)
    token, score = program.stdout.readline().split() or sys.exit("the model's program has stopped")
    return int(token), float(score)


def predictions(command: list[str | Path], prompt: list[int]) -> Iterator[tuple[int, float]]:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as program:
        for done in range(0, len(prompt), PROMPT_STEP):
            show(f"Reading the prompt: {done} of {len(prompt)} tokens")
            token, score = predict(program, prompt[done : done + PROMPT_STEP])
        show("")
        while True:
            yield token, score
            token, score = predict(program, [token])


def answer(stream: Iterator[tuple[int, float]], text: DecodeStream, end: int, most: int) -> list[tuple[int, float]]:
    """Prints the text as it comes, and then its speed."""
    chosen: list[tuple[int, float]] = []
    times = []
    for token, score in stream:
        chosen.append((token, score))
        times.append(time.perf_counter())
        print(text.step(token) or "", end="", flush=True)
        if token == end or len(chosen) == most:
            break
    print(flush=True)
    if len(chosen) > 1:
        speed = (len(chosen) - 1) / (times[-1] - times[0])
        where = "on one core" if IS_ARM else "under QEMU, which says nothing about an Arm machine"
        print(f"{len(chosen)} tokens, {speed:.1f} tokens a second {where}", file=sys.stderr)
    return chosen


def compare(model: Model, prompt: list[int], chosen: list[tuple[int, float]]) -> None:
    tokens = [token for token, _ in chosen]
    scores = scores_after(model, prompt + tokens[:-1])[len(prompt) - 1 :]
    agreeing = int((scores.argmax(axis=1) == tokens).sum())
    error = np.abs(scores.max(axis=1) - [score for _, score in chosen]).max()
    print(f"The float model chooses {agreeing} of these {len(tokens)} tokens too.")
    print(f"Its top scores differ from ours by at most {error:.3f}.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="run", description=__doc__)
    parser.add_argument("prompt")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a folder, or a name on the hub")
    parser.add_argument("--tokens", type=int, default=100, help="the most that the answer may have (default: 100)")
    parser.add_argument("--compare", action="store_true", help="also ask a float model in NumPy for each token")
    options = parser.parse_args()
    if options.tokens < 1:
        parser.error("--tokens must be at least 1")

    with tempfile.TemporaryDirectory() as work:
        command = build(Path(work))
        folder = find_model(options.model)
        model = read_model(folder)
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        prompt = list(tokenizer.encode(CHAT.format(options.prompt)).ids)
        context, most = len(prompt) + options.tokens, model.config["max_position_embeddings"]
        if context > most:
            sys.exit(f"the prompt and the answer may take {context} tokens, and the model has room for {most}")
        write_weights(model, context, Path(work, "weights"), show)
        stream = predictions([*command, Path(work, "weights")], prompt)
        text = tokenizer.decode_stream(skip_special_tokens=True)
        chosen = answer(stream, text, model.config["eos_token_id"], options.tokens)
    if options.compare:
        compare(model, prompt, chosen)


if __name__ == "__main__":
    main()
