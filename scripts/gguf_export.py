"""Turn a SmolLM2 or Granite 3 checkpoint into the GGUF file that llama.cpp serves, without needing torch."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import numpy as np
from huggingface_hub import hf_hub_download, snapshot_download
from numpy.typing import NDArray

from scripts.services import ServiceError

Tensor = NDArray[np.float32]


class Family(NamedTuple):
    architecture: gguf.MODEL_ARCH
    pre_tokenizer: str
    precision: gguf.GGMLQuantizationType


# By the checkpoint's type and the size of its vocabulary.
FAMILIES = {
    ("llama", 49_152): Family(gguf.MODEL_ARCH.LLAMA, "smollm", gguf.GGMLQuantizationType.Q8_0),
    ("granite", 49_159): Family(gguf.MODEL_ARCH.GRANITE, "refact", gguf.GGMLQuantizationType.Q4_0),
}


def export(model: str, target: Path) -> None:
    config = _document(model, "config.json")
    family = FAMILIES.get((config["model_type"], config["vocab_size"]))
    if family is None or config.get("torch_dtype") != "bfloat16":
        raise ServiceError(
            f"{model} is neither SmolLM2 nor Granite 3.3. For any other, give the path of its .gguf file."
        )
    partial = target.with_suffix(".partial")
    writer = gguf.GGUFWriter(partial, config["model_type"])
    writer.add_name(model)
    _describe_network(writer, config)
    _describe_tokenizer(writer, model, config, family)
    for checkpoint in sorted(Path(snapshot_download(model, allow_patterns="model*.safetensors")).glob("*.safetensors")):
        _add_weights(writer, checkpoint, config, family)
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
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _describe_tokenizer(writer: gguf.GGUFWriter, model: str, config: dict[str, Any], family: Family) -> None:
    tokenizer = _document(model, "tokenizer.json")
    by_id = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    by_id |= {added["id"]: added["content"] for added in tokenizer["added_tokens"]}
    kinds = [gguf.TokenType.NORMAL] * len(by_id)
    for added in tokenizer["added_tokens"]:
        if added["special"]:
            kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(family.pre_tokenizer)
    writer.add_token_list([by_id[number] for number in range(len(by_id))])
    writer.add_token_types(kinds)
    writer.add_token_merges(
        [" ".join(pair) if isinstance(pair, list) else pair for pair in tokenizer["model"]["merges"]]
    )
    writer.add_add_bos_token(False)
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(_document(model, "tokenizer_config.json")["chat_template"])


def _add_weights(writer: gguf.GGUFWriter, checkpoint: Path, config: dict[str, Any], family: Family) -> None:
    names = gguf.get_tensor_name_map(family.architecture, config["num_hidden_layers"])
    for name, tensor in _read_safetensors(checkpoint):
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            tensor = _interleave_halves(tensor, head_size=config["hidden_size"] // config["num_attention_heads"])
        gguf_name = names.get_name(name, try_suffixes=[".weight"])
        if tensor.ndim == 1:
            writer.add_tensor(gguf_name, tensor)
            continue
        # The embeddings also choose each next token, so they keep more bits.
        precision = gguf.GGMLQuantizationType.Q8_0 if "embed_tokens" in name else family.precision
        writer.add_tensor(gguf_name, gguf.quantize(tensor, precision), raw_dtype=precision)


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
