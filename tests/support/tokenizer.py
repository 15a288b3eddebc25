"""A real Hugging Face tokenizer that needs no download."""

import pytest

END = "<|im_end|>"
CHATML = (
    "{% for each in messages %}<|im_start|>{{ each.role }}\n{{ each.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
THINKING = CHATML.replace("assistant\n", "assistant\n<think>\n")


def byte_tokenizer(template=CHATML, eos=END, special=(), merges=()):
    """Each byte is a token, but for the special tokens and the pairs in `merges`."""
    transformers = pytest.importorskip("transformers", reason="transformers is not installed")
    import tokenizers

    alphabet = [*sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet()), *map("".join, merges)]
    inner = tokenizers.Tokenizer(tokenizers.models.BPE({each: at for at, each in enumerate(alphabet)}, list(merges)))
    inner.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    inner.decoder = tokenizers.decoders.ByteLevel()
    inner.add_special_tokens(["<|im_start|>", *special])
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=inner, eos_token=eos, bos_token="<s>", pad_token="<|pad|>", chat_template=template
    )
