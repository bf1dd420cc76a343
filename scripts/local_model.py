"""Run a command against a real chat model, served on 127.0.0.1 by llama.cpp behind OpenAI's API."""

import argparse
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.services import CACHE, HOST, Command, Service, ServiceError, answers, run

INSTALLED = CACHE / "llama.cpp"
DEFAULT_MODEL = "ibm-granite/granite-3.3-2b-instruct"
SLOTS = 3
# A processor is slow, and these models do not reason. The caller's own settings win.
PATIENT = {
    "PARCELDESK_MODEL_TIMEOUT": "3600",
    "PARCELDESK_MODEL_RETRIES": "0",
    "PARCELDESK_MODEL_SAMPLES": "2",
    "PARCELDESK_MODEL_CONCURRENCY": str(SLOTS),
    "PARCELDESK_MODEL_REASONING_TOKENS": "0",
    "PARCELDESK_MODEL_TEMPERATURE": "0",
}


class ModelServer(Service):
    def __init__(self, folder: str | Path, model: str) -> None:
        super().__init__(folder)
        self.model, self.key = model, secrets.token_hex(16)

    @property
    def settings(self) -> dict[str, str]:
        url = f"http://{self.address}/v1"
        return {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": self.key, "PARCELDESK_MODEL": self.model}

    def missing(self) -> str | None:
        if _llama_server() or shutil.which("micromamba"):
            return None
        return "Put llama.cpp's llama-server on PATH, or micromamba, which will install it."

    def _prepare(self) -> Command:
        if not _llama_server():
            print(f"Installing llama.cpp in {INSTALLED}", file=sys.stderr)
            run(["micromamba", "create", "-y", "-p", INSTALLED, "-c", "conda-forge", "llama.cpp=*=cpu*"])
        model: Command = ["--model", gguf_file(self.model), "--alias", self.model]
        access = ["--host", HOST, "--port", str(self.port), "--api-key", self.key]
        # The context is divided among the slots: 2,048 tokens for each call.
        return [_llama_server(), *model, *access, "--ctx-size", str(2_048 * SLOTS), "--parallel", str(SLOTS)]

    def _is_ready(self, log: bytes) -> bool:
        return answers(f"http://{self.address}/health")


def _llama_server() -> str:
    return shutil.which("llama-server") or shutil.which("llama-server", path=INSTALLED / "bin") or ""


def gguf_file(model: str) -> Path:
    if model.endswith(".gguf"):
        return Path(model)
    target = CACHE / "models" / f"{model.replace('/', '--')}.gguf"
    if not target.exists():
        from scripts.gguf_export import export  # a cached model needs none of its libraries

        print(f"Building {target}", file=sys.stderr)
        target.parent.mkdir(parents=True, exist_ok=True)
        export(model, target)
    return target


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a SmolLM2 or Granite 3.3 name, or a .gguf file")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="with none, build the model and print its path")
    args = parser.parse_args()
    if not args.command:
        print(gguf_file(args.model))
        return 0
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the server is stopped then too
    with tempfile.TemporaryDirectory() as folder, ModelServer(folder, args.model) as server:
        return subprocess.run(args.command, env=PATIENT | dict(os.environ) | server.settings).returncode


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ServiceError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
