"""Make core/tokens/data/o200k_base.tokens from tiktoken's own file, and print its sha256.

Usage: pack_vocabulary.py o200k_base.tiktoken
"""

import base64
import hashlib
import sys
from pathlib import Path

from inspector.core.tokens.counter import SEPARATOR, VOCABULARY


def main(source: Path) -> None:
    tokens = [base64.b64decode(line.split()[0]) for line in source.read_bytes().splitlines()]
    packed = SEPARATOR.join(tokens)
    if packed.split(SEPARATOR) != tokens:
        sys.exit("A token holds the separator.")
    VOCABULARY.write_bytes(packed)
    print(hashlib.sha256(packed).hexdigest())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
