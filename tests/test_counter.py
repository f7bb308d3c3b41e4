import base64
import hashlib
from unittest import mock

import pytest
from tiktoken import Encoding
from tiktoken_ext import openai_public

from inspector.core.tokens import counter, vocabulary


def tokens_of_the_package():
    return vocabulary.PACKED.read_bytes()[vocabulary.SIZE :].split(vocabulary.SEPARATOR)


@pytest.mark.parametrize(
    "texts",
    [
        ["plain → text 🛒 \ud83d \ud83d\uded2"],
        ["不要修改数据库结构。", "Größe und Maß"],
        ["plain", "Никогда не трогай схему", "لا تلمس", "कभी नहीं", "스키마", "việt ề"],
    ],
)
@pytest.mark.parametrize("is_expected", [False, True])
def test_a_part_of_the_vocabulary_gives_the_tokens_that_the_whole_does(texts, is_expected, whole):
    part = vocabulary.Vocabulary()
    part.expect(texts if is_expected else ())
    for text in texts:
        assert part.encoding_for(text).encode_ordinary(text) == whole.encode_ordinary(text)


@pytest.fixture(scope="module")
def whole():
    ranks = {token: rank for rank, token in enumerate(tokens_of_the_package())}
    return Encoding("whole", pat_str=vocabulary.PATTERN, mergeable_ranks=ranks, special_tokens={})


def test_the_vocabulary_and_pattern_are_tiktokens_own():
    with mock.patch.object(openai_public, "load_tiktoken_bpe") as load:
        published = openai_public.o200k_base()
    tokens = tokens_of_the_package()
    file = b"".join(b"%b %d\n" % (base64.b64encode(t), rank) for rank, t in enumerate(tokens))
    assert hashlib.sha256(file).hexdigest() == load.call_args.kwargs["expected_hash"]
    assert published["pat_str"] == vocabulary.PATTERN


def test_awkward_text_is_counted():
    assert counter.count_tokens("hello world") == 2
    assert counter.count_tokens("<|endoftext|>") == 7
    assert counter.count_tokens("\ud83d") == 1
    assert 5_000 < counter.count_tokens(" " * 1_000_000) < 10_000
