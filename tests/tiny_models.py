"""Transformers that are built on the spot, with random weights, and their vectors worked out a word at a time."""

from string import ascii_lowercase

import numpy as np
import torch
import transformers
from host_toys import STEMS
from tokenizers import Tokenizer, models, pre_tokenizers, processors

PIECES = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", *STEMS, "##ed", *ascii_lowercase, *(f"##{c}" for c in ascii_lowercase)]
SIZES = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 16}
KINDS = {
    "bert": ("BertForMaskedLM", SIZES),
    "gpt2": ("GPT2LMHeadModel", {"n_embd": 16, "n_layer": 3, "n_head": 2, "bos_token_id": 2, "eos_token_id": 3}),
    "llama": ("LlamaForCausalLM", SIZES),
    "t5": ("T5ForConditionalGeneration", {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 3, "num_heads": 2}),
}


def tiny_tokenizer(kind):
    """A decoder's has no padding token, and adds no special ones."""
    core = Tokenizer(models.WordPiece({piece: i for i, piece in enumerate(PIECES)}, unk_token="[UNK]"))
    core.pre_tokenizer = pre_tokenizers.Whitespace()
    special = {"unk_token": "[UNK]", "eos_token": "[SEP]"}
    if kind in ("bert", "t5"):
        core.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
        special["pad_token"] = "[PAD]"
    return transformers.PreTrainedTokenizerFast(tokenizer_object=core, model_max_length=64, **special)


def save_tiny(kind, folder, seed=0):
    name, sizes = KINDS[kind]
    torch.manual_seed(seed)
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(PIECES), initializer_range=0.3, **sizes)
    getattr(transformers, name)(config).save_pretrained(folder)
    tiny_tokenizer(kind).save_pretrained(folder)
    return folder


def load_tiny(kind, folder):
    return getattr(transformers, KINDS[kind][0]).from_pretrained(folder)


def by_hand(kind, folder, words, layer=-1, pooling="mean"):
    """Words and their matrix, which `evaluate` takes as a model."""
    model, tokenizer = load_tiny(kind, folder), tiny_tokenizer(kind)
    rows = []
    for word in words:
        ids = torch.tensor([tokenizer(word)["input_ids"]])
        output = (model.encoder if kind == "t5" else model)(input_ids=ids, output_hidden_states=True)
        tokens = output.hidden_states[layer][0].detach().numpy()
        rows.append({"mean": tokens.mean(0), "cls": tokens[0], "last": tokens[-1], "max": tokens.max(0)}[pooling])
    return words, np.array(rows)
