import base64
import hashlib
from unittest import mock

from tiktoken_ext import openai_public

from inspector.core.tokens import counter


def test_the_vocabulary_and_pattern_are_tiktokens_own():
    with mock.patch.object(openai_public, "load_tiktoken_bpe") as load:
        published = openai_public.o200k_base()
    tokens = counter.VOCABULARY.read_bytes().split(counter.SEPARATOR)
    file = b"".join(b"%b %d\n" % (base64.b64encode(t), rank) for rank, t in enumerate(tokens))
    assert hashlib.sha256(file).hexdigest() == load.call_args.kwargs["expected_hash"]
    assert published["pat_str"] == counter.PATTERN


def test_awkward_text_is_counted():
    assert counter.count_tokens("hello world") == 2
    assert counter.count_tokens("<|endoftext|>") == 7
    assert counter.count_tokens("\ud83d") == 1
    assert 5_000 < counter.count_tokens(" " * 1_000_000) < 10_000
