"""Make core/tokens/data/o200k_base.tokens from tiktoken's own file, and print its sha256.

Usage: pack_vocabulary.py o200k_base.tiktoken
"""

import base64
import hashlib
import sys
from pathlib import Path

from inspector.core.tokens.vocabulary import PACKED, SEPARATOR, script_of


def main(source: Path) -> None:
    tokens = [base64.b64decode(line.split()[0]) for line in source.read_bytes().splitlines()]
    packed = SEPARATOR.join(tokens)
    if packed.split(SEPARATOR) != tokens:
        sys.exit("A token holds the separator.")
    PACKED.write_bytes(packed := bytes(map(script_of, tokens)) + packed)
    print(hashlib.sha256(packed).hexdigest())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
