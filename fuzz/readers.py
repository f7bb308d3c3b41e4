"""Damage a session of any format, and read it whole and in pieces.

python -m fuzz.readers [LIBFUZZER OPTION]...
"""

import struct

from fuzz.harness import fuzz, instrument, scratch

CHANGE = struct.Struct("BHB")  # its kind, where it strikes, and what it puts there
CUT, OVERWRITE = 0, 1  # after the kinds that change records


def main():
    instrument("inspector.core.clients", "inspector.core.wire")
    from inspector.core.errors import InspectorError
    from tests.robustness.mutations import KINDS_OF_CHANGE, mutated
    from tests.robustness.reading import check_lines, read_in_pieces, read_whole
    from tests.robustness.samples import FORMATS, as_bytes, records_in

    home, project = scratch()
    for name in FORMATS:
        (home / name).mkdir()
    samples, path = [records_in(name, home / name, project) for name in FORMATS], home / "saved"

    def check(data):
        choice, *rest = data or b"\0"
        whole = bytes(rest[: len(rest) - len(rest) % CHANGE.size])
        changes = [(kind % (KINDS_OF_CHANGE + 2), *how) for kind, *how in CHANGE.iter_unpack(whole)]
        of_records = [change for change in changes if change[0] < KINDS_OF_CHANGE]
        saved = bytearray(as_bytes(mutated(samples[choice % len(samples)], of_records)) or b"\n")
        cuts = [where for kind, where, _ in changes if kind == KINDS_OF_CHANGE + CUT]
        for kind, where, what in changes:
            if kind == KINDS_OF_CHANGE + OVERWRITE:
                saved[where % len(saved)] = what
        check_lines(path, saved := bytes(saved))
        try:
            expected = read_whole(path, saved, project)
        except InspectorError:
            return
        if cuts:
            for key, found in read_in_pieces(path, saved, cuts, project).items():
                assert found == expected[key], f"{path}\n{found}\nis not\n{expected[key]}"

    fuzz(check, "-max_len=121", "-len_control=0")


if __name__ == "__main__":
    main()
