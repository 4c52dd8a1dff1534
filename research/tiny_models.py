"""Randomly initialised base models with a tokenizer built on the spot, needing no network."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

_SPECIAL = {"bos": "<s>", "pad": "<pad>", "eos": "</s>", "unk": "<unk>", "mask": "<mask>"}
_TEMPLATE_WORDS = "Target is it. Stance is supportive opposite neutral. I am in favor of it."
_LAYER_STRENGTH = 0.2
_NLI_CLASSES = ("contradiction", "neutral", "entailment")
_NLI_LABELS: dict[str, Any] = {
    "id2label": dict(enumerate(_NLI_CLASSES)),
    "label2id": {name: index for index, name in enumerate(_NLI_CLASSES)},
}


def build_tokenizer(texts: Iterable[str]) -> Any:
    """Byte-level BPE with the control tokens of BART and RoBERTa."""
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=2000,
        special_tokens=list(_SPECIAL.values()),
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    backend.train_from_iterator([*texts, *[_TEMPLATE_WORDS] * 50], trainer)
    backend.post_processor = processors.RobertaProcessing(
        ("</s>", 2), ("<s>", 0), add_prefix_space=False
    )
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend,
        model_input_names=["input_ids", "attention_mask"],
        **{f"{role}_token": token for role, token in _SPECIAL.items()},
    )


def write_random_bases(
    folder: Path,
    texts: Iterable[str],
    width: int = 32,
    layers: int = 2,
    heads: int = 2,
    seed: int = 0,
) -> None:
    """Writes `bart`, `bart-nli` and `roberta` into the folder."""
    tokenizer = build_tokenizer(texts)
    # Weights at the usual scale of 0.02 would let almost nothing of the input through.
    spread = width**-0.5
    bart: dict[str, Any] = {"vocab_size": len(tokenizer), "d_model": width, "init_std": spread}
    for stack in ("encoder", "decoder"):
        bart[f"{stack}_layers"] = layers
        bart[f"{stack}_attention_heads"] = heads
        bart[f"{stack}_ffn_dim"] = 4 * width
    roberta: dict[str, Any] = {
        "vocab_size": len(tokenizer),
        "hidden_size": width,
        "num_hidden_layers": 2 * layers,
        "num_attention_heads": heads,
        "intermediate_size": 4 * width,
        "max_position_embeddings": 514,
        "initializer_range": spread,
    }
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        bases: dict[str, Any] = {
            "bart": transformers.BartForConditionalGeneration(transformers.BartConfig(**bart)),
            "bart-nli": transformers.BartForSequenceClassification(
                transformers.BartConfig(**bart, **_NLI_LABELS)
            ),
            "roberta": transformers.RobertaModel(transformers.RobertaConfig(**roberta)),
        }
    # Random layers at full strength bury the tokens, and a test would spend its steps on that.
    for name, weight in bases["roberta"].named_parameters():
        if name.endswith("output.dense.weight"):
            weight.data *= _LAYER_STRENGTH
    _save(bases, tokenizer, folder)


def write_random_deberta(
    folder: Path, texts: Iterable[str], width: int = 32, layers: int = 2, heads: int = 2
) -> None:
    """Writes `deberta-nli`, with DeBERTa-v3's kind of attention."""
    tokenizer = build_tokenizer(texts)
    settings: dict[str, Any] = {
        "vocab_size": len(tokenizer),
        "hidden_size": width,
        "pooler_hidden_size": width,
        "num_hidden_layers": 2 * layers,
        "num_attention_heads": heads,
        "intermediate_size": 4 * width,
        "relative_attention": True,
        "position_buckets": 256,
        "position_biased_input": False,
        "share_att_key": True,
        "pos_att_type": ["p2c", "c2p"],
        "norm_rel_ebd": "layer_norm",
        "pad_token_id": tokenizer.pad_token_id,
        **_NLI_LABELS,
    }
    model = transformers.DebertaV2ForSequenceClassification(
        transformers.DebertaV2Config(**settings)
    )
    _save({"deberta-nli": model}, tokenizer, folder)


def _save(bases: dict[str, Any], tokenizer: Any, folder: Path) -> None:
    for name, base in bases.items():
        base.save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)
