"""Turn a SmolLM2 checkpoint into the 8-bit GGUF file that llama.cpp serves, without needing torch."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

from scripts.services import ServiceError

Tensor = NDArray[np.float32]


def export(model: str, target: Path) -> None:
    config = _document(model, "config.json")
    if (config["model_type"], config.get("torch_dtype"), config["vocab_size"]) != ("llama", "bfloat16", 49_152):
        raise ServiceError(f"{model} is not a SmolLM2 model. For any other, give the path of its .gguf file.")
    partial = target.with_suffix(".partial")
    writer = gguf.GGUFWriter(partial, "llama")
    writer.add_name(model)
    _describe_network(writer, config)
    _describe_tokenizer(writer, model, config)
    _add_weights(writer, Path(hf_hub_download(model, "model.safetensors")), config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.rename(target)


def _document(model: str, name: str) -> Any:
    return json.loads(Path(hf_hub_download(model, name)).read_bytes())


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])


def _describe_tokenizer(writer: gguf.GGUFWriter, model: str, config: dict[str, Any]) -> None:
    tokenizer = _document(model, "tokenizer.json")
    by_id = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    kinds = [gguf.TokenType.NORMAL] * len(by_id)
    for added in tokenizer["added_tokens"]:
        if added["special"]:
            kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([by_id[number] for number in range(len(by_id))])
    writer.add_token_types(kinds)
    writer.add_token_merges(
        [" ".join(pair) if isinstance(pair, list) else pair for pair in tokenizer["model"]["merges"]]
    )
    writer.add_add_bos_token(False)
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(_document(model, "tokenizer_config.json")["chat_template"])


def _add_weights(writer: gguf.GGUFWriter, checkpoint: Path, config: dict[str, Any]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    eight_bit = gguf.GGMLQuantizationType.Q8_0
    for name, tensor in _read_safetensors(checkpoint):
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            tensor = _interleave_halves(tensor, head_size=config["hidden_size"] // config["num_attention_heads"])
        gguf_name = names.get_name(name, try_suffixes=[".weight"])
        if tensor.ndim > 1:
            writer.add_tensor(gguf_name, gguf.quantize(tensor, eight_bit), raw_dtype=eight_bit)
        else:
            writer.add_tensor(gguf_name, tensor)


def _read_safetensors(path: Path) -> Iterator[tuple[str, Tensor]]:
    """numpy has no bfloat16, but one is just the upper half of a float32."""
    with path.open("rb") as file:
        index = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        body = file.tell()
    for name, entry in index.items():
        if name != "__metadata__":
            halves = np.fromfile(path, "<u2", math.prod(entry["shape"]), offset=body + entry["data_offsets"][0])
            yield name, np.left_shift(halves, 16, dtype=np.uint32).view(np.float32).reshape(entry["shape"])


def _interleave_halves(projection: Tensor, head_size: int) -> Tensor:
    """The checkpoint rotates a head's row i with row i + half; llama.cpp rotates neighbouring rows."""
    rows = np.arange(len(projection)).reshape(-1, 2, head_size // 2)
    return projection[rows.transpose(0, 2, 1).ravel()]
